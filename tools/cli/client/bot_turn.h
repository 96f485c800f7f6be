#pragma once

#include <optional>

#include "api/wire/subject.h"
#include "tools/cli/client/shown_market.h"
#include "tools/modelling/bot/kelly.h"

namespace lavex::client {

// A market's whole state, which its displayed prices do not give once people have bought shares.
api::Subject fetchSubject(Client& api, std::string_view market);

struct BotReport {
  double bankroll = 0;
  // The most that it could stake on this turn.
  Money allowance;
  // Both are empty if no bet is worth making.
  std::optional<bot::Decision> decision;
  std::optional<Reply> bet;
};

// One look at a market by a bot, and the bet that follows from it.
struct BotTurn {
  bot::Sizing sizing;
  // The part of its allowance that it may stake now. The rest is for later turns.
  double pace = 1;
  bool dryRun = false;

  // If others trade before its bet is placed, it decides again on the new prices.
  BotReport play(Client& api, const ShownMarket& market, const bot::Opinion& opinion) const;
};

}  // namespace lavex::client
