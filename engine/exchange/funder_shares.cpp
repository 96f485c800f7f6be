#include "engine/exchange/funder_shares.h"

#include <algorithm>

namespace lavex {

void FunderShares::addLiquidity(Id funder, double added) {
  Funder& held = funders_[funder];
  held.liquidity += added;
  held.earlier.gain += added * perLiquidity_.gain;
  held.earlier.cover += added * perLiquidity_.cover;
}

std::map<Id, Money> FunderShares::gains() const {
  std::map<Id, Money> gains;
  for (const auto& [account, funder] : funders_) {
    const double gain = funder.liquidity * perLiquidity_.gain - funder.earlier.gain;
    const double cover = funder.liquidity * perLiquidity_.cover - funder.earlier.cover;
    gains[account] = Money::roundedDown(gain >= 0 ? gain : std::min(gain + cover, 0.0));
  }
  return gains;
}

}  // namespace lavex
