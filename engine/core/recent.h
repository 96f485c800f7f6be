#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace lavex {

// The values of the last few keys that were asked for, from any thread.
template <typename Key, typename Value, std::size_t kCount>
class Recent {
 public:
  template <typename Compute>
  std::shared_ptr<const Value> get(const Key& key, const Compute& compute) {
    std::unique_lock lock(mutex_);
    auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) {
      lock.unlock();
      auto value = std::make_shared<const Value>(compute());
      lock.lock();
      if (entries_.size() < kCount) entries_.emplace_back(key, nullptr);
      found = entries_.end() - 1;
      found->first = key;
      found->second = std::move(value);
    }
    std::rotate(entries_.begin(), found, found + 1);
    return entries_.front().second;
  }

 private:
  using Entry = std::pair<Key, std::shared_ptr<const Value>>;

  std::mutex mutex_;
  // Latest first.
  std::vector<Entry> entries_;
};

}  // namespace lavex
