#include "engine/position/unwinding.h"

#include <algorithm>

namespace lavex {

bool isSameState(const State& first, const State& second) {
  return &first == &second || first.equals(second);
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

Unwinding unwind(std::span<const UnsoldBet> bets, StatePtr from, double liquidity,
                 double fraction) {
  Unwinding result{std::move(from)};
  for (auto bet = bets.rbegin(); bet != bets.rend(); ++bet) {
    const Leg& leg = bet->trade->leg;
    StatePtr next = result.state->opposed(*leg.before, bet->trade->step,
                                          fraction * bet->share * leg.liquidity / liquidity);
    if (!next) return {};
    result.moved |= next != result.state;
    result.stoppedShort |= next->stoppedShort(*result.state);
    result.state = std::move(next);
  }
  return result;
}

}  // namespace lavex
