#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace lavex {

// What the large values of all caches may take together, beside the latest one.
inline constexpr std::size_t kCachedBytesMax = std::size_t{64} << 20;

// `value` lives as long as the result does. But a large one is let go sooner if later ones have
// used up kCachedBytesMax. Thread-safe.
std::shared_ptr<const void> retained(std::shared_ptr<const void> value, std::size_t bytes);

template <typename Element>
std::size_t bytesOf(const std::vector<Element>& elements) {
  return elements.capacity() * sizeof(Element);
}

// A value that can be worked out again. `bytesOf(value)` gives its size.
template <typename Value>
class Cached {
 public:
  Cached() = default;
  explicit Cached(const std::shared_ptr<const Value>& value)
      : value_(value), retention_(retained(value, bytesOf(*value))) {}

  // Null once it is gone.
  std::shared_ptr<const Value> get() const { return value_.lock(); }

 private:
  std::weak_ptr<const Value> value_;
  std::shared_ptr<const void> retention_;
};

}  // namespace lavex
