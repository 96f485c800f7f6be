#pragma once

#include <cstddef>
#include <optional>

#include "engine/core/money.h"
#include "engine/model/state.h"

namespace lavex {

// The most trades that one sale or netting looks at.
inline constexpr std::size_t kTradesNettedMax = 2048;

// A parameter move, or a sale of such moves.
struct Trade {
  Leg leg;
  Step step;
  // A proven bound on its loss by itself, charge included: a bet's stake, or Sale::worstLoss.
  Money worstLoss;
  // For a sale, Sale::sold. 0 for a bet.
  double sold = 0;
  // The position's `paidIn` just before it, if known. That bounds the loss of all earlier trades.
  std::optional<Money> paidInBefore;
  // Quote::charge or Sale::charge. If absent it is worked out from the leg, with no surcharge.
  std::optional<Money> charge;
  // Made by release 0.1: see conditioningOf().
  bool isConditional = false;

  bool isSale() const { return sold > 0; }
};

// In a scenario market, release 0.1 paid a leg on P(open | closed). That is the leg's own payoff
// plus that of this one. Nothing where the two rules agree.
inline std::optional<Leg> conditioningOf(const Leg& leg) {
  StatePtr before = leg.before->closedPart();
  if (!before) return std::nullopt;
  return Leg{leg.after->closedPart(), std::move(before), leg.liquidity};
}

}  // namespace lavex
