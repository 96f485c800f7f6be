#include "api/guard/throttle.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/http/errors.h"

namespace lavex::api {

void Throttle::take(const std::string& key, double cost) {
  if (!enabled_) return;
  const std::lock_guard lock(mutex_);
  Bucket& bucket = refilled(key);
  if (bucket.tokens >= cost) {
    bucket.tokens -= cost;
    return;
  }
  if (rate_.perSecond == 0) {
    throw Throttled(fmt::format("too many {}: the limit is {}", rate_.what, rate_.burst), 1);
  }
  throw Throttled(fmt::format("too many {}: the limit is {} at once, then {:g} a minute",
                              rate_.what, rate_.burst, rate_.perSecond * 60),
                  static_cast<int>(std::ceil((cost - bucket.tokens) / rate_.perSecond)));
}

void Throttle::charge(const std::string& key, double cost) {
  if (!enabled_) return;
  const std::lock_guard lock(mutex_);
  refilled(key).tokens -= cost;
}

double Throttle::tokensAt(const Bucket& bucket, Clock::time_point now) const {
  const std::chrono::duration<double> elapsed = now - bucket.updatedAt;
  return std::min(rate_.burst, bucket.tokens + rate_.perSecond * elapsed.count());
}

Throttle::Bucket& Throttle::refilled(const std::string& key) {
  const Clock::time_point now = Clock::now();
  if (buckets_.size() >= sweepAt_) {
    // A full bucket is the same as none.
    std::erase_if(buckets_,
                  [&](const auto& entry) { return tokensAt(entry.second, now) >= rate_.burst; });
    sweepAt_ = 2 * buckets_.size() + 1024;
  }
  Bucket& bucket = buckets_.try_emplace(key, Bucket{rate_.burst, now}).first->second;
  return bucket = {tokensAt(bucket, now), now};
}

}  // namespace lavex::api
