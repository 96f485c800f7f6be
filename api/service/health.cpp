#include "api/service/health.h"

#include <utility>

#include "engine/core/refusal.h"

namespace lavex {
namespace {

constexpr std::int64_t kProbePauseMs = 1000;
constexpr std::int64_t kProbeMsMax = 5000;
// The size of a probe after a failure. A few bytes may still fit on a disk that has no room for a
// bet.
constexpr std::size_t kLargeProbeBytes = 128 << 10;

std::exception_ptr unhealthy(const char* message) {
  return std::make_exception_ptr(Refusal(Fault::unavailable, "storageUnavailable", message));
}

}  // namespace

void Health::check(Answer answer) {
  const Time now = context_.scheduler->now();
  std::unique_lock lock(mutex_);
  const bool hasFailed = context_.failedCommits != failedCommits_;
  const bool isRecent = now >= probedAt_ && now - probedAt_ < kProbePauseMs;
  if (!isProbing_ && isRecent && (error_ || !hasFailed)) {
    const std::exception_ptr error = error_;
    lock.unlock();
    return answer(error);
  }
  waiting_.push_back(std::move(answer));
  if (std::exchange(isProbing_, true)) return;
  probedAt_ = now;
  failedCommits_ = context_.failedCommits;
  lock.unlock();
  const std::size_t bytes = hasFailed ? kLargeProbeBytes : 1;
  writer_.submit(
      {[bytes](Store& store, const CommandContext& /*commandContext*/) { store.probe(bytes); },
       [this](const std::exception_ptr& error) { finish(error); }});
}

void Health::finish(const std::exception_ptr& error) {
  const std::exception_ptr result = error ? unhealthy("the database takes no writes") : nullptr;
  std::unique_lock lock(mutex_);
  error_ = result;
  isProbing_ = false;
  const std::vector<Answer> answers = std::exchange(waiting_, {});
  lock.unlock();
  for (const Answer& answer : answers) answer(result);
}

void Health::failOverdue() {
  std::unique_lock lock(mutex_);
  if (context_.scheduler->now() - probedAt_ < kProbeMsMax) return;
  const std::vector<Answer> answers = std::exchange(waiting_, {});
  lock.unlock();
  for (const Answer& answer : answers) answer(unhealthy("the database does not answer"));
}

}  // namespace lavex
