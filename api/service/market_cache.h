#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "engine/exchange/records.h"

namespace lavex {

// The latest durable version of the markets in use. Thread-safe.
class MarketCache {
 public:
  MarketPtr find(Id id) const;

  // Take this before reading a market that is to be kept. If the cache is emptied meanwhile, it
  // may have lost a newer version, and the one read is not kept.
  std::int64_t generation() const;
  // Never goes back to an older version.
  void keep(const MarketPtr& market, std::int64_t generation);

 private:
  mutable std::mutex mutex_;
  std::unordered_map<Id, MarketPtr> markets_;
  std::size_t indicators_ = 0;
  std::int64_t generation_ = 0;
};

}  // namespace lavex
