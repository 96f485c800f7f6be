#pragma once

#include <map>
#include <utility>
#include <vector>

#include "engine/exchange/desk.h"
#include "tests/simulation/outcomes.h"

namespace lavex::simulation {

// Writes the events that release 0.1 would have. It has no shares, charges or room, and a leg pays
// on P(open | closed). Its stakes and deposits are exact maxima, so they are never more than that
// release's bounds, and leave an upgrade nothing spare to lean on.
//
// Only a market's first question can be left out for good, which keeps the outcomes few.
class OldRelease {
 public:
  // Skips what that release did not have. A refusal changes nothing.
  void carryOut(const Desk& desk, const Command& command);

 private:
  void open(const Desk& desk, const CreateMarket& opening);
  void add(const Desk& desk, const AddIndicator& addition);
  void raise(const Desk& desk, const AddLiquidity& raise);
  void bet(const Desk& desk, const PlaceBet& bet);
  void sell(const Desk& desk, const Sell& sale);
  void trade(const Desk& desk, const Market& market, const Move* move, const Price& price);

  // By market and account.
  std::map<std::pair<Id, Id>, std::vector<Trade>> trades_;
};

}  // namespace lavex::simulation
