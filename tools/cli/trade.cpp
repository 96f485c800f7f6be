#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/cli/command.h"
#include "tools/client/client.h"
#include "tools/client/display.h"
#include "tools/client/move_flags.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct BetCommand {
  std::string market;
  client::MoveFlags move;
  std::optional<double> budget;
  std::optional<double> maxStake;
  std::optional<std::int64_t> expectedVersion;
  bool dryRun = false;
  client::Connection connection;

  Flags flags() {
    Flags all = move.flags();
    all.insert(all.end(),
               {{"MARKET,--market", &market, "The market's id", true},
                {"--budget", &budget, "Go only as far as this stake pays for"},
                {"--max-stake", &maxStake, "Refuse if the stake is higher"},
                {"--expected-version", &expectedVersion, "Refuse if the market has changed since"},
                {"--dry-run", &dryRun, "Only get a quote"}});
    return connection.after(all);
  }

  void run() const {
    client::Client api(connection);
    const nlohmann::json before = api.get(client::marketPath(market));
    nlohmann::json request = {{"move", move.moveOn(before)}, {"dryRun", dryRun}};
    if (budget) request["budget"] = *budget;
    if (maxStake) request["maxStake"] = *maxStake;
    if (expectedVersion) request["expectedVersion"] = *expectedVersion;
    const nlohmann::json answer = api.post(client::marketPath(market) + "/bets", request);
    if (connection.json) return client::printJson(answer);

    client::printChanges(before, answer);
    fmt::print("{} {} credits, the most that this bet can lose.\n",
               dryRun ? "It would stake" : "Staked", client::credits(answer.at("stake")));
    if (const double reach = answer.at("reach"); reach < 1) {
      fmt::print("The budget pays for {} of the move.\n", terminal::percent(reach));
    }
  }
};

struct SellCommand {
  std::string market;
  double fraction = 1;
  double minCash = 0;
  bool dryRun = false;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        {{"MARKET,--market", &market, "The market's id", true},
         {"--fraction", &fraction, "The part to sell; 0 only takes out what is certain"},
         {"--min-cash", &minCash, "Refuse if the sale returns less"},
         {"--dry-run", &dryRun, "Only get a quote"}});
  }

  void run() const {
    client::Client api(connection);
    const nlohmann::json before = api.get(client::marketPath(market));
    const nlohmann::json answer =
        api.post(client::marketPath(market) + "/sell",
                 {{"fraction", fraction}, {"minCash", minCash}, {"dryRun", dryRun}});
    if (connection.json) return client::printJson(answer);

    client::printChanges(before, answer);
    fmt::print("{} {} of the position for {} credits.\n", dryRun ? "It would sell" : "Sold",
               terminal::percent(answer.at("sold")), client::credits(answer.at("cash")));
    if (answer.contains("shortfall")) {
      fmt::print("The rest stays, because {}.\n", answer["shortfall"] == "limit"
                                                      ? "selling it would pass a limit"
                                                      : "it is on closed questions");
    }
  }
};

const Subcommand<BetCommand> kBet("bet", "Bet on a market, or get a quote");
const Subcommand<SellCommand> kSell("sell", "Sell some or all of your position in a market");

}  // namespace
}  // namespace lavex::cli
