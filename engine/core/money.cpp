#include "engine/core/money.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/core/refusal.h"

namespace lavex {
namespace {

Money fromWholeMicros(double micros) {
  if (!(std::abs(micros) < 0x1p62)) {
    throw Refusal(Fault::invalid, "amountTooLarge", "the amount is beyond what the ledger holds");
  }
  return Money::fromMicros(static_cast<std::int64_t>(micros));
}

}  // namespace

Money Money::fromCredits(double credits, std::string_view field) {
  requireBetween(field, credits, 0, kCreditsMax);
  const Money amount = fromWholeMicros(std::round(credits * kMicrosPerCredit));
  if (amount.credits() != credits) {
    refuseField(field, fmt::format("must have at most six decimals, not {}", credits));
  }
  return amount;
}

Money Money::roundedUp(double credits) {
  return fromWholeMicros(std::ceil(credits * kMicrosPerCredit));
}

Money Money::roundedDown(double credits) {
  return fromWholeMicros(std::floor(credits * kMicrosPerCredit));
}

std::string Money::text() const {
  std::string digits =
      fmt::format("{}{}.{:06}", micros_ < 0 ? "-" : "", std::abs(micros_ / kMicrosPerCredit),
                  std::abs(micros_ % kMicrosPerCredit));
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits;
}

Money Money::operator+(Money other) const {
  std::int64_t sum = 0;
  ensure(!__builtin_add_overflow(micros_, other.micros_, &sum), "a sum of money fits 64 bits");
  return Money(sum);
}

Money Money::operator-(Money other) const {
  std::int64_t difference = 0;
  ensure(!__builtin_sub_overflow(micros_, other.micros_, &difference),
         "a difference of money fits 64 bits");
  return Money(difference);
}

}  // namespace lavex
