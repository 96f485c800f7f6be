#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "tools/cli/client/client.h"
#include "tools/modelling/bot/kelly.h"

namespace lavex::client {

// One look at a market by a bot, and the bet that follows from it.
struct BotTurn {
  // The market's id.
  std::string market;
  bot::Appetite appetite;
  // The part of what it may stake that it uses now, to leave some for later turns.
  double pace = 1;
  bool dryRun = false;
  // Of the latents that the belief's loadings refer to.
  std::vector<double> correlations;

  // `belief` is a `state` move in the API's form, after which the market would agree with the bot.
  // Gives {bankroll, allowance, bet}. With a bet, also the server's answer to it, and its `move`,
  // `growth` and `expectedProfit`. If others trade meanwhile, it thinks again.
  nlohmann::json play(Client& api, const nlohmann::json& belief) const;
};

}  // namespace lavex::client
