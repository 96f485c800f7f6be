#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <string>

#include "api/service/job_runner.h"
#include "api/service/service.h"
#include "engine/core/refusal.h"
#include "storage/database.h"

namespace lavex {

// What all the parts of one service share.
class ServiceContext {
 public:
  explicit ServiceContext(ServiceOptions options);

  // An error as a request should hear of it. A failure of the database goes to the operator, and
  // the request learns only that it may try again.
  std::exception_ptr reported(const std::exception_ptr& error);
  // What `work` throws, as reported() gives it, or null.
  template <typename Work>
  std::exception_ptr errorOf(const Work& work) {
    try {
      work();
      return nullptr;
    } catch (...) {
      return reported(std::current_exception());
    }
  }
  template <typename Work>
  auto attempt(const Work& work) {
    Result<decltype(work())> result;
    result.error = errorOf([&] { result.value = work(); });
    return result;
  }
  // Tells the operator, unless the same was just told.
  void warn(const std::string& warning);
  // The same for the exception being handled.
  void warnOfCurrentError();

  const Rules rules;
  Database database;
  const std::shared_ptr<Scheduler> scheduler;
  // Once set, no new request is taken and no background work starts.
  std::atomic<bool> isStopping = false;
  // Once set, the requests that were taken before are refused too, and slow jobs are dropped.
  std::atomic<bool> refusesWaiting = false;
  JobRunner jobs{*scheduler, refusesWaiting};

  std::atomic<std::int64_t> commits = 0;
  std::atomic<std::int64_t> failedCommits = 0;
  std::atomic<std::int64_t> commitMicros = 0;
  std::atomic<std::int64_t> repricings = 0;
  std::atomic<std::int64_t> waiting = 0;

 private:
  std::function<void(const std::string&)> warn_;
  std::mutex mutex_;
  std::string lastWarning_;
  Time lastWarnedAt_ = 0;
};

}  // namespace lavex
