#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lavex {

inline constexpr int kPriceUnits = 1000;

// What a share of each answer pays where a question has no real answer, in thousandths of a credit.
// They sum to kPriceUnits.
using SettlementPrice = std::vector<std::int32_t>;

// Scales weights that are not negative to thousandths, by the largest remainder method.
SettlementPrice settlementPriceOf(std::span<const double> weights);

bool isWhole(const SettlementPrice& price, int categories);

}  // namespace lavex
