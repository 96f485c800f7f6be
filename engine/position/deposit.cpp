#include "engine/position/deposit.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/collateral/bounds/least_likely.h"
#include "engine/collateral/loss_bounds.h"
#include "engine/collateral/loss_terms.h"
#include "engine/collateral/margin.h"
#include "engine/core/refusal.h"

namespace lavex {
namespace {

double withErrorMargin(double surprise, const State& state) {
  return std::max(surprise, 0.0) + errorMargin(1, state.size(), surprise);
}

// A bound on -log Q(x), less the tilts' constant, from a table of the whole of Q.
double tabulatedSurprise(const State& state) {
  constexpr double kTableValuesMax = 5e6;
  const TableSize size(state, state.roster());
  if (size.rows * size.nodes > kTableValuesMax) return std::numeric_limits<double>::infinity();
  try {
    Mixture table = state.joint(state.roster());
    for (std::size_t i = 0; i < state.size(); ++i) {
      const Tilt* tilt = state.tilts().of(i);
      const std::span<double> rows = table.rows(i);
      for (std::size_t at = 0; tilt != nullptr && at < rows.size(); ++at) {
        rows[at] += tilt->logWeight(static_cast<int>(at / table.nodes()));
      }
    }
    return -leastLogProbability(table);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return std::numeric_limits<double>::infinity();
  }
}

// A bound on -log(Q(x) / Z_F) over the outcomes that agree with the final answers.
double surpriseOf(const State& state) {
  const double ofModel = surpriseBound(state, 0);
  if (!state.tilts().any()) return ofModel;
  // The model and each tilt at their worst, apart.
  double apart = ofModel - state.model()->logZ(Evidence::finals);
  for (std::size_t i = 0; i < state.size(); ++i) {
    const Tilt* tilt = state.tilts().of(i);
    if (tilt != nullptr && !state.roster()[i].isDetermined()) apart += tilt->range();
  }
  return std::min(apart, tabulatedSurprise(state)) + state.logZ(Evidence::finals) -
         state.tilts().logConstant(state.roster(), Evidence::finals);
}

double roomOf(const State& state) { return state.size() > 1 ? kRoomPerLiquidity : 0; }

Funding fundingAt(const State& state, double liquidity, double depositPerLiquidity) {
  return {liquidity, Money::roundedUp(liquidity * depositPerLiquidity),
          backingOf(state, liquidity)};
}

double depositPerLiquidity(const State& state) {
  return withErrorMargin(surpriseOf(state), state) + roomOf(state);
}

}  // namespace

Money backingOf(const State& state, double liquidity) {
  return Money::roundedDown(liquidity * (roomOf(state) + state.logZ(Evidence::finals)));
}

Funding fundingOf(const State& state, double liquidity) {
  return fundingAt(state, liquidity, depositPerLiquidity(state));
}

Funding fundingFor(const State& state, Money subsidy, double liquidityMax) {
  const double unit = depositPerLiquidity(state);
  // Whole millionths, like every other amount that people see.
  double liquidity = Money::roundedDown(subsidy.credits() / unit).credits();
  if (Money::roundedUp(liquidity * unit) > subsidy) liquidity -= 1e-6;
  if (liquidity >= kLiquidityMin && liquidity <= liquidityMax) {
    return fundingAt(state, liquidity, unit);
  }
  refuseField("subsidy", fmt::format("must be between {:.6f} and {:.0f} for this market, not {}",
                                     kLiquidityMin * unit, liquidityMax * unit, subsidy.text()));
}

Funding indicatorFunding(const State& extended, double liquidity) {
  const double room = extended.size() == 2 ? kRoomPerLiquidity : 0;
  const double surprise = withErrorMargin(surpriseBound(extended, extended.size() - 1), extended);
  return {.deposit = Money::roundedUp(liquidity * (surprise + room)),
          .backing = Money::roundedDown(liquidity * room)};
}

Funding upgradeFunding(const State& state, double liquidity) {
  Funding funding = fundingAt(
      state, liquidity, withErrorMargin(surpriseBound(state, 0, true), state) + roomOf(state));
  funding.liquidity = 0;
  return funding;
}

}  // namespace lavex
