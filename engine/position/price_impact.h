#pragma once

#include <algorithm>
#include <cmath>

// How far a small bet moves a price, which tells a funder whether a liquidity is enough.
namespace lavex {

// The liquidity that is suggested where a bet moves prices too far. It takes 50% to 70%.
inline constexpr double kLiquiditySuggested = 20;

struct PriceImpact {
  double amount = 10;
  double from = 0.5;
  double to = 0.5;

  bool isTooFar() const { return to > 0.75; }
};

// Under the LMSR, spending `amount` on YES leaves 1 - to = (1 - from) * exp(-amount / L), whatever
// the other questions are. A purchase stops at 0.999999.
inline PriceImpact priceImpactAt(double liquidity) {
  PriceImpact impact;
  impact.to = std::min(1 - (1 - impact.from) * std::exp(-impact.amount / liquidity), 0.999999);
  return impact;
}

}  // namespace lavex
