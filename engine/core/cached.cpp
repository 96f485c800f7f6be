#include "engine/core/cached.h"

#include <mutex>
#include <utility>

namespace lavex {

std::shared_ptr<const void> retained(std::shared_ptr<const void> value, std::size_t bytes) {
  constexpr std::size_t kLargeBytesMin = std::size_t{1} << 18;
  if (bytes < kLargeBytesMin) return value;

  using Owner = std::shared_ptr<const void>;
  struct Large {
    std::weak_ptr<Owner> owner;
    std::size_t bytes = 0;
  };
  static std::mutex mutex;
  // Latest first.
  static std::vector<Large> all;
  // These are freed after the lock is.
  std::vector<Owner> dropped;
  const std::scoped_lock lock(mutex);
  auto latest = std::make_shared<Owner>(std::move(value));
  std::vector<Large> kept{{latest, bytes}};
  std::size_t total = 0;
  for (const Large& large : all) {
    const std::shared_ptr<Owner> owner = large.owner.lock();
    if (!owner) continue;
    if (total + large.bytes <= kCachedBytesMax) {
      total += large.bytes;
      kept.push_back(large);
    } else {
      dropped.push_back(std::move(*owner));
    }
  }
  all = std::move(kept);
  return latest;
}

}  // namespace lavex
