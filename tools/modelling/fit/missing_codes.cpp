#include "tools/modelling/fit/missing_codes.h"

#include <algorithm>
#include <array>

namespace lavex::fit {
namespace {

bool isUsualCode(double number) {
  constexpr auto kCodes = std::to_array<double>(
      {7, 8, 9, 66, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999, 999999});
  if (number >= 0 && number < kCodes[0]) return false;
  return number == -1 || std::ranges::binary_search(kCodes, std::abs(number));
}

}  // namespace

void MissingCodes::add(double number, std::size_t row) {
  if (isUsualCode(number)) {
    ++codes_.try_emplace(number, Tally{row}).first->second.count;
    return;
  }
  least_ = std::min(least_, number);
  most_ = std::max(most_, number);
  ++others_;
}

std::optional<MissingCodes::Found> MissingCodes::suspect() const {
  if (others_ == 0) return std::nullopt;
  const double gapMin = std::max(most_ - least_, 3.0);
  for (const auto& [value, tally] : codes_) {
    const bool isFar = std::max(value - most_, least_ - value) >= gapMin;
    // Among -1, 0 and 1 as three real answers, -1 is not rare. Beside 1 alone it is a NO.
    const bool isLoneNegative = value < 0 && least_ >= 0 && most_ > least_ && codes_.size() == 1 &&
                                5 * tally.count < others_;
    if (isFar || isLoneNegative) return Found{value, tally.row};
  }
  return std::nullopt;
}

}  // namespace lavex::fit
