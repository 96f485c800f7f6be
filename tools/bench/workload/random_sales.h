#pragma once

#include <optional>
#include <span>

#include "engine/position/position.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::workload {

// A market with one account's position in it.
struct Holder {
  StatePtr now;
  double liquidity = 100;
  Position position;

  void bet(const Quote& quote);
  void bet(const Move& move) { bet(quoteBet(now, liquidity, move)); }
  // Books the sale whatever its cash, as the exchange does when `minCash` allows it.
  Sale sell(double fraction);
  // Of its parameter moves and their sales.
  std::vector<Leg> legs() const;
  Money charges() const;
};

// Makes `count` bets of the holder's kinds. After each, other people make `othersEach` of theirs.
void tradeInTurns(Random& random, Holder& holder, int count, std::span<const BetKind> own,
                  int othersEach, std::span<const BetKind> others);

// The market after many rounds in which buyers push each open question one way, and other people
// take it back by `price` or, with `byDrags`, by dragging. Its parameters end far from its display.
StatePtr drifted(Random& random, StatePtr state, int rounds, bool byDrags);

// Small drags and price bets by turns with another account, which keep the market near its opening.
Holder busyHolder(Random& random, std::size_t indicators, std::size_t resolved, int bets);

}  // namespace lavex::workload
