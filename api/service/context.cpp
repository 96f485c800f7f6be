#include "api/service/context.h"

#include <utility>

namespace lavex {
namespace {

constexpr std::int64_t kRepeatedWarningPauseMs = 10'000;

}  // namespace

ServiceContext::ServiceContext(ServiceOptions options)
    : rules(options.rules),
      database(std::move(options.database),
               options.visitor ? Database::Role::visitor : Database::Role::server),
      scheduler(options.scheduler ? std::move(options.scheduler) : threadScheduler()),
      warn_(std::move(options.warn)) {}

std::exception_ptr ServiceContext::reported(const std::exception_ptr& error) {
  if (!error) return nullptr;
  try {
    std::rethrow_exception(error);
  } catch (const sql::Failure&) {
    warnOfCurrentError();
    return std::make_exception_ptr(
        Refusal(Fault::unavailable, "storageUnavailable",
                "the database is not available. A write may or may not have happened: it is safe "
                "to repeat if it had an Idempotency-Key"));
  } catch (...) {
    return error;
  }
}

void ServiceContext::warn(const std::string& warning) {
  const Time now = scheduler->now();
  const std::lock_guard lock(mutex_);
  if (lastWarning_ == warning && now - lastWarnedAt_ < kRepeatedWarningPauseMs) return;
  lastWarning_ = warning;
  lastWarnedAt_ = now;
  if (warn_) warn_(warning);
}

void ServiceContext::warnOfCurrentError() {
  try {
    throw;
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

}  // namespace lavex
