#pragma once

#include "engine/position/market_maker.h"

// The market maker's worst cases, which its funder deposits. It owes
// L * log(Q(x) / Q_0(x)) less the charges, and the cost function keeps that within the deposits.
namespace lavex {

struct Funding {
  // What it adds to the market's liquidity and to its MarketMaker::backing.
  double liquidity = 0;
  Money deposit;
  Money backing;
};

// For opening `state` with this liquidity, or for raising a running market's by this much:
// L * (max -log(Q(x) / Z_F) + 2). A market of one question needs no room, so it has no 2.
Funding fundingOf(const State& state, double liquidity);
// Its `backing` alone, which takes no search for the worst case.
Money backingOf(const State& state, double liquidity);
inline Money liquidityDeposit(const State& state, double liquidity) {
  return fundingOf(state, liquidity).deposit;
}
// The largest liquidity whose deposit is within `subsidy`. Refuses one outside the limits.
Funding fundingFor(const State& state, Money subsidy, double liquidityMax = kLiquidityMax);

// For the indicator that `extended` has just gained: L * max -log P(it | all the others), and 2 L
// more if it is the second.
Funding indicatorFunding(const State& extended, double liquidity);
inline Money indicatorDeposit(const State& extended, double liquidity) {
  return indicatorFunding(extended, liquidity).deposit;
}

// For a market whose deposits date from release 0.1, and cover its open questions only given the
// closed ones: L * (max -log P(closed | final) + 2).
Funding upgradeFunding(const State& state, double liquidity);

}  // namespace lavex
