#include "engine/core/checkpoint.h"

#include <utility>

namespace lavex {
namespace {

constexpr std::int64_t kStepsPerCheck = 1 << 14;

thread_local constinit Monitor* currentMonitor = nullptr;

}  // namespace

Monitor::Monitor() : outer_(std::exchange(currentMonitor, this)) { detail::stepsUntilCheck = 0; }

Monitor::~Monitor() { currentMonitor = outer_; }

void Monitor::checkAll() {
  detail::stepsUntilCheck = kStepsPerCheck;
  for (Monitor* monitor = currentMonitor; monitor != nullptr; monitor = monitor->outer_)
    monitor->check();
}

}  // namespace lavex
