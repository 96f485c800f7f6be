#pragma once

#include <fmt/format.h>

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace lavex {

// A whole number of one kind, such as an id or a time, that cannot be passed or compared as another
// kind. The distance between two of them is a plain integer.
template <typename Tag>
class TaggedInteger {
 public:
  constexpr TaggedInteger() = default;
  constexpr explicit TaggedInteger(std::int64_t value) : value_(value) {}
  // For literals, above all the 0 that means none.
  constexpr TaggedInteger(std::same_as<int> auto literal) : value_(literal) {}
  static constexpr TaggedInteger max() {
    return TaggedInteger(std::numeric_limits<std::int64_t>::max());
  }

  constexpr std::int64_t value() const { return value_; }

  constexpr TaggedInteger operator+(std::int64_t steps) const {
    return TaggedInteger(value_ + steps);
  }
  constexpr TaggedInteger operator-(std::int64_t steps) const {
    return TaggedInteger(value_ - steps);
  }
  constexpr std::int64_t operator-(TaggedInteger other) const { return value_ - other.value_; }
  constexpr TaggedInteger& operator+=(std::int64_t steps) { return *this = *this + steps; }
  constexpr TaggedInteger& operator++() { return *this += 1; }
  constexpr auto operator<=>(const TaggedInteger&) const = default;

 private:
  std::int64_t value_ = 0;
};

}  // namespace lavex

template <typename Tag>
struct std::hash<lavex::TaggedInteger<Tag>> {
  std::size_t operator()(lavex::TaggedInteger<Tag> number) const noexcept {
    return std::hash<std::int64_t>()(number.value());
  }
};

template <typename Tag>
struct fmt::formatter<lavex::TaggedInteger<Tag>> : fmt::formatter<std::int64_t> {
  auto format(lavex::TaggedInteger<Tag> number, auto& context) const {
    return fmt::formatter<std::int64_t>::format(number.value(), context);
  }
};
