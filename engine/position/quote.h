#pragma once

#include <cstddef>
#include <optional>

#include "engine/core/money.h"
#include "engine/model/state.h"

// What bets and deposits cost. Pure functions of a state, so they can run on any thread.
namespace lavex {

inline constexpr double kLiquidityMin = 0.001;
inline constexpr double kLiquidityMax = 1e7;

struct Quote {
  Step step;
  StatePtr after;
  // A proven bound on the bet's loss.
  Money stake;
  // The part of the move that was made: below 1 where the budget ran out.
  double reach = 1;
};

Quote quoteBet(const StatePtr& state, double liquidity, const Move& move,
               std::optional<Money> budget = std::nullopt);

// The market maker's worst case for opening `state` with this liquidity, or for raising a running
// market's liquidity by this much.
Money liquidityDeposit(const State& state, double liquidity);

struct Funding {
  double liquidity = 0;
  Money deposit;
};

// The largest liquidity whose deposit is within `subsidy`. Refuses one outside the limits.
Funding fundingFor(const State& state, Money subsidy, double liquidityMax = kLiquidityMax);

// The market maker's worst case for the indicator that `extended` has just gained.
Money indicatorDeposit(const State& extended, double liquidity);

}  // namespace lavex
