#include "engine/position/market_maker.h"

#include <algorithm>

#include "engine/collateral/margin.h"

namespace lavex {

double MarketMaker::room(const State& state) const {
  return backing ? backing->credits() - liquidity * state.logZ(Evidence::finals) : 0;
}

Charge chargeFor(const MarketMaker& maker, const State& before, const State& after) {
  const double plain = maker.liquidity * (after.logZ() - before.logZ());
  Charge charge;
  double cost = plain;
  if (hasProvisionalAnswer(before.roster())) {
    const double guarded =
        maker.liquidity * (after.logZ(Evidence::finals) - before.logZ(Evidence::finals)) -
        std::max(maker.room(before), 0.0);
    charge.excess = guarded - plain;
    cost = std::max(plain, guarded);
  }
  // Without tilts most moves leave Z exactly as it is, and need no margin.
  if (cost != 0)
    charge.amount = Money::roundedUp(cost + errorMargin(maker.liquidity, before.size(), cost));
  return charge;
}

}  // namespace lavex
