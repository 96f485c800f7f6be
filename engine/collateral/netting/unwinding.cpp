#include "engine/collateral/netting/unwinding.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "engine/model/tilt_codec.h"

namespace lavex {

std::vector<Leg> conditioningsOf(std::span<const Trade> trades) {
  std::vector<Leg> runs;
  for (const Trade& trade : trades) {
    if (!trade.isConditional || trade.leg.before->family() != Family::scenarios) continue;
    if (!runs.empty() && follows(runs.back(), trade.leg)) {
      runs.back().after = trade.leg.after;
    } else {
      runs.push_back(trade.leg);
    }
  }
  std::vector<Leg> legs;
  for (const Leg& run : runs) {
    std::optional<Leg> leg = conditioningOf(run);
    if (leg && !isSameState(*leg->before, *leg->after)) legs.push_back(std::move(*leg));
  }
  return legs;
}

Money chargesOf(std::span<const Trade> trades) {
  Money charges;
  for (const Trade& trade : trades) charges += trade.charge.value();
  return charges;
}

bool isSameState(const State& first, const State& second) {
  return &first == &second || first.hasModelOf(second);
}

bool follows(const Leg& previous, const Leg& next) {
  return previous.liquidity == next.liquidity && isSameState(*previous.after, *next.before);
}

std::vector<UnsoldBet> unsoldBets(std::span<const Trade> trades) {
  std::vector<UnsoldBet> bets;
  double share = 1;
  for (auto trade = trades.rbegin(); trade != trades.rend() && share > 0; ++trade) {
    if (!trade->isSale()) bets.push_back({&*trade, share});
    share *= 1 - trade->sold;
  }
  std::ranges::reverse(bets);
  return bets;
}

// Opposites add up in natural parameters, so their order only matters on the way. Many of them, one
// after another, can pass a limit that their sum is far from. So they are made in several passes.
Unwinding unwind(std::span<const UnsoldBet> bets, StatePtr from, double liquidity,
                 double fraction) {
  constexpr int kPassesMax = 8;
  const double spread = fraction * std::sqrt(static_cast<double>(bets.size()));
  const int passes = std::clamp(static_cast<int>(spread / 1.5), 1, kPassesMax);
  Unwinding result{std::move(from)};
  for (int pass = 0; pass < passes; ++pass) {
    for (const auto& [trade, share] : bets | std::views::reverse) {
      if (isTilting(trade->step)) continue;
      const Leg& leg = trade->leg;
      StatePtr next = result.state->opposed(*leg.before, trade->step,
                                            fraction / passes * share * leg.liquidity / liquidity);
      if (!next) return {};
      result.moved |= next != result.state;
      result.stoppedShort |= next->stoppedShort(*result.state);
      result.state = std::move(next);
    }
  }
  return result;
}

}  // namespace lavex
