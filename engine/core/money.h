#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace lavex {

// A signed amount in millionths of a credit. Arithmetic that overflows throws.
class Money {
 public:
  static constexpr std::int64_t kMicrosPerCredit = 1'000'000;
  // Up to here a double holds every amount with six decimals, so JSON carries it exactly.
  static constexpr double kCreditsMax = 1e9;

  constexpr Money() = default;
  static constexpr Money fromMicros(std::int64_t micros) { return Money(micros); }
  // An amount that a user gave. Refuses a negative one, or one with more than six decimals.
  static Money fromCredits(double credits, std::string_view field);
  // Stakes and deposits round up and payouts round down, so rounding never drains a pot.
  static Money roundedUp(double credits);
  static Money roundedDown(double credits);

  constexpr std::int64_t micros() const { return micros_; }
  constexpr double credits() const { return static_cast<double>(micros_) / kMicrosPerCredit; }
  // Credits as the shortest exact decimal: "12", "-0.000001".
  std::string text() const;

  Money operator+(Money other) const;
  Money operator-(Money other) const;
  Money operator-() const { return Money() - *this; }
  Money& operator+=(Money other) { return *this = *this + other; }
  Money& operator-=(Money other) { return *this = *this - other; }
  constexpr auto operator<=>(const Money&) const = default;

 private:
  constexpr explicit Money(std::int64_t micros) : micros_(micros) {}

  std::int64_t micros_ = 0;
};

}  // namespace lavex
