#include "engine/position/position.h"

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/position/netting.h"

namespace lavex {

Money freeCash(const Position& position, const State& now) {
  return std::max(position.paidIn - provenLoss(position, now, kRoutineEffort), Money());
}

double legPayoff(double liquidity, double logScoreBefore, double logScoreAfter) {
  return liquidity * (logScoreAfter - logScoreBefore);
}

Money payout(Money paidIn, double payoff) {
  return std::max(paidIn + Money::roundedDown(payoff), Money());
}

Money uncoveredLoss(Money paidIn, double payoff) {
  // Legs that cancel exactly need no margin, but their summed payoffs still round.
  constexpr Money kRoundingMax = Money::fromMicros(100);
  const Money lacking = -(paidIn + Money::roundedDown(payoff));
  return lacking > kRoundingMax ? lacking : Money();
}

double payoff(std::span<const Trade> trades, std::span<const Category> outcome) {
  double total = 0;
  for (const Trade& trade : trades) {
    const Leg& leg = trade.leg;
    total += legPayoff(leg.liquidity, leg.before->logScore(outcome), leg.after->logScore(outcome));
  }
  return total;
}

}  // namespace lavex
