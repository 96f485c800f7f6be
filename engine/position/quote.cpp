#include "engine/position/quote.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/position/leg_loss.h"
#include "engine/position/margin.h"

namespace lavex {
namespace {

Quote quoteAt(const StatePtr& state, double liquidity, const Move& move, double reach) {
  Quote quote{.step = state->plan(move, reach), .reach = reach};
  quote.after = state->apply(quote.step);
  quote.stake = worstLossOf({state, quote.after, liquidity}, state->roster());
  return quote;
}

// The furthest quote found within the budget, by false position with the Illinois rule. Bounds
// are not quite smooth in the reach, so this keeps the best quote and never trusts a root.
Quote quoteWithin(const StatePtr& state, double liquidity, const Move& move, Money budget,
                  Money fullStake) {
  constexpr int kRoundsMax = 24;
  const Money closeEnough = Money::fromMicros(budget.micros() / 10'000'000);
  const double aim = budget.credits() - (closeEnough.credits() + 1e-6) / 2;
  std::optional<Quote> best;
  double low = 0, high = 1;
  double atLow = -aim, atHigh = fullStake.credits() - aim;
  int lastSide = 0;
  for (int round = 0; round < kRoundsMax && (!best || high - low > 1e-9 * high); ++round) {
    Quote quote = quoteAt(state, liquidity, move, low + (high - low) * atLow / (atLow - atHigh));
    const int side = quote.stake <= budget ? -1 : 1;
    (side < 0 ? low : high) = quote.reach;
    (side < 0 ? atLow : atHigh) = quote.stake.credits() - 5e-7 - aim;
    if (side == lastSide) (side < 0 ? atHigh : atLow) /= 2;
    lastSide = side;
    if (side > 0) continue;
    best = std::move(quote);
    if (budget - best->stake <= closeEnough) break;
  }
  if (!best) refuseField("budget", "is too small to move this market");
  return std::move(*best);
}

double depositPerLiquidity(const State& state, std::size_t firstScored) {
  const double surprise = state.surpriseBound(firstScored);
  return std::max(surprise, 0.0) + errorMargin(1, state.size(), surprise);
}

}  // namespace

Quote quoteBet(const StatePtr& state, double liquidity, const Move& move,
               std::optional<Money> budget) {
  if (budget && *budget <= Money()) refuseField("budget", "must be above 0");
  Quote quote = quoteAt(state, liquidity, move, 1);
  if (!budget || quote.stake <= *budget) return quote;
  return quoteWithin(state, liquidity, move, *budget, quote.stake);
}

Money liquidityDeposit(const State& state, double liquidity) {
  return Money::roundedUp(liquidity * depositPerLiquidity(state, 0));
}

Funding fundingFor(const State& state, Money subsidy, double liquidityMax) {
  const double unit = depositPerLiquidity(state, 0);
  // Whole millionths, like every other amount that people see.
  double liquidity = Money::roundedDown(subsidy.credits() / unit).credits();
  if (Money::roundedUp(liquidity * unit) > subsidy) liquidity -= 1e-6;
  if (liquidity >= kLiquidityMin && liquidity <= liquidityMax) {
    return {liquidity, Money::roundedUp(liquidity * unit)};
  }
  refuseField("subsidy", fmt::format("must be between {:.6f} and {:.0f} for this market, not {}",
                                     kLiquidityMin * unit, liquidityMax * unit, subsidy.text()));
}

Money indicatorDeposit(const State& extended, double liquidity) {
  return Money::roundedUp(liquidity * depositPerLiquidity(extended, extended.size() - 1));
}

}  // namespace lavex
