#include "engine/core/checkpoint.h"

#include <utility>

namespace lavex {
namespace {

constexpr std::int64_t kStepsPerCheck = 1 << 14;

thread_local constinit Monitor* currentMonitor = nullptr;

}  // namespace

Monitor::Monitor() : outer_(std::exchange(currentMonitor, this)) { detail::stepsUntilCheck = 0; }

Monitor::~Monitor() { currentMonitor = outer_; }

void detail::checkMonitor() {
  stepsUntilCheck = kStepsPerCheck;
  if (currentMonitor != nullptr) currentMonitor->check();
}

}  // namespace lavex
