#include "api/service/market_cache.h"

namespace lavex {
namespace {

constexpr std::size_t kCachedIndicatorsMax = 100'000;

}  // namespace

MarketPtr MarketCache::find(Id id) const {
  const std::lock_guard lock(mutex_);
  const auto found = markets_.find(id);
  return found == markets_.end() ? nullptr : found->second;
}

std::int64_t MarketCache::generation() const {
  const std::lock_guard lock(mutex_);
  return generation_;
}

void MarketCache::keep(const MarketPtr& market, std::int64_t generation) {
  const std::lock_guard lock(mutex_);
  const auto found = markets_.find(market->id);
  if (found != markets_.end()) {
    if (found->second->lastEvent < market->lastEvent) found->second = market;
    return;
  }
  if (generation != generation_) return;
  if (indicators_ > kCachedIndicatorsMax) {
    markets_.clear();
    indicators_ = 0;
    ++generation_;
  }
  indicators_ += market->state->size();
  markets_.emplace(market->id, market);
}

}  // namespace lavex
