#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "api/service/writer.h"

namespace lavex {

// Whether the database takes writes, found by making one, at most once a second. Thread-safe.
class Health {
 public:
  // Gets null if it does.
  using Answer = std::function<void(const std::exception_ptr&)>;

  Health(ServiceContext& context, Writer& writer) : context_(context), writer_(writer) {}

  void check(Answer answer);
  // Fails the checks that wait for a write that is taking too long.
  void failOverdue();

 private:
  void finish(const std::exception_ptr& error);

  ServiceContext& context_;
  Writer& writer_;
  std::mutex mutex_;
  std::vector<Answer> waiting_;
  bool isProbing_ = false;
  // The last probe: when it started, how many commits had failed by then, and how it ended.
  Time probedAt_ = 0;
  std::int64_t failedCommits_ = 0;
  std::exception_ptr error_;
};

}  // namespace lavex
