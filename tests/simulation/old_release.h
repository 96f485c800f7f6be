#pragma once

#include <map>
#include <utility>
#include <vector>

#include "engine/exchange/command_context.h"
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
  void execute(const CommandContext& context, const Command& command);

 private:
  void open(const CommandContext& context, const CreateMarket& opening);
  void add(const CommandContext& context, const AddIndicator& addition);
  void raise(const CommandContext& context, const AddLiquidity& raise);
  void bet(const CommandContext& context, const PlaceBet& bet);
  void sell(const CommandContext& context, const Sell& sale);
  void trade(const CommandContext& context, const Market& market, const Move* move,
             const Price& price);

  // By market and account.
  std::map<std::pair<Id, Id>, std::vector<Trade>> trades_;
};

}  // namespace lavex::simulation
