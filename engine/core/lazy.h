#pragma once

#include <mutex>
#include <optional>

namespace lavex {

// A value that is computed once, on first use, from any thread.
template <typename Value>
class Lazy {
 public:
  template <typename Compute>
  const Value& get(const Compute& compute) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(compute());
    return *value_;
  }

  // Null if nobody has asked for it yet.
  const Value* peek() const {
    const std::scoped_lock lock(mutex_);
    return value_ ? &*value_ : nullptr;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace lavex
