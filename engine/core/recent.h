#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/core/cached.h"

namespace lavex {

// The values of the last few keys that were asked for, from any thread.
template <typename Key, typename Value, std::size_t kCount>
class Recent {
 public:
  template <typename Compute>
  std::shared_ptr<const Value> get(const Key& key, const Compute& compute) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found != entries_.end()) {
      std::rotate(entries_.begin(), found, found + 1);
      if (auto value = entries_.front().second.get()) return value;
      entries_.erase(entries_.begin());
    }
    lock.unlock();
    auto value = std::make_shared<const Value>(compute());
    lock.lock();
    if (entries_.size() == kCount) entries_.pop_back();
    entries_.emplace(entries_.begin(), key, Cached<Value>(value));
    return value;
  }

 private:
  using Entry = std::pair<Key, Cached<Value>>;

  std::mutex mutex_;
  // Latest first.
  std::vector<Entry> entries_;
};

}  // namespace lavex
