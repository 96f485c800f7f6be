#pragma once

#include <span>
#include <vector>

#include "engine/collateral/netting/trade.h"

// Which of a position's moves are unsold, and their opposites.
namespace lavex {

// What these trades lose beside their legs: the legs of conditioningOf(), and a constant.
std::vector<Leg> conditioningsOf(std::span<const Trade> trades);
Money chargesOf(std::span<const Trade> trades);

bool isSameState(const State& first, const State& second);

// Whether `next` starts where `previous` ended, so that the state between them cancels.
bool follows(const Leg& previous, const Leg& next);

struct UnsoldBet {
  const Trade* trade = nullptr;
  // What the sales since have left of it.
  double share = 1;
};

// The bets that the sales among `trades` have not sold in full, oldest first.
std::vector<UnsoldBet> unsoldBets(std::span<const Trade> trades);

struct Unwinding {
  // Null if the way there passes a limit.
  StatePtr state;
  // Whether any of the bets could be opposed at all.
  bool moved = false;
  // Whether a single indicator stopped at a limit on the way.
  bool stoppedShort = false;
};

// Makes `fraction` of the opposite of each bet, newest first, in a market of this liquidity.
Unwinding unwind(std::span<const UnsoldBet> bets, StatePtr from, double liquidity, double fraction);

}  // namespace lavex
