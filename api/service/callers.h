#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

#include "api/service/context.h"

namespace lavex {

// Whose each secret is, remembered until an event changes that. Thread-safe.
class Callers {
 public:
  explicit Callers(ServiceContext& context) : context_(context) {}

  void authenticate(std::string digest, Done<CallerPtr> done);
  void notice(const EventBatch& events);

 private:
  CallerPtr load(const std::string& digest);

  ServiceContext& context_;
  std::mutex mutex_;
  std::unordered_map<std::string, CallerPtr> known_;
  // Counts changes, so that a caller read before one is not remembered after it.
  std::int64_t generation_ = 0;
};

}  // namespace lavex
