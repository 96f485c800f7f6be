#include "engine/model/settlement_price.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/core/refusal.h"

namespace lavex {

SettlementPrice settlementPriceOf(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  ensure(total > 0 && std::isfinite(total), "a settlement price has some weight");
  SettlementPrice price;
  std::vector<double> remainders;
  int left = kPriceUnits;
  for (const double weight : weights) {
    const double units = kPriceUnits * weight / total;
    left -= price.emplace_back(static_cast<std::int32_t>(std::floor(units)));
    remainders.push_back(units - price.back());
  }
  for (; left > 0; --left) {
    const auto largest = std::ranges::max_element(remainders);
    ++price[largest - remainders.begin()];
    --*largest;
  }
  return price;
}

bool isWhole(const SettlementPrice& price, int categories) {
  const auto isInRange = [](std::int32_t units) { return units >= 0 && units <= kPriceUnits; };
  return std::ssize(price) == categories && std::ranges::all_of(price, isInRange) &&
         std::accumulate(price.begin(), price.end(), 0) == kPriceUnits;
}

}  // namespace lavex
