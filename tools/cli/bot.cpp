#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "api/files/text.h"
#include "tools/cli/client/bot_turn.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/command.h"

namespace lavex::cli {
namespace {

struct BotCommand {
  std::string path;
  std::optional<double> budget;
  client::BotTurn turn;
  files::TableOptions table;
  client::Connection connection;

  Flags flags() {
    return connection.after(client::withTableFlags(
        {{"FILE", &path, "The belief: a market file, as lavex fit and lavex polls write", true},
         {"MARKET,--market", &turn.market, "The market's id", true},
         {"--kelly", &turn.appetite.kelly, "The part of your credits that is the bot's bankroll"},
         {"--budget", &budget, "The most to stake on this bet", false, "", "CREDITS"},
         {"--dry-run", &turn.dryRun, "Only say what it would bet"}},
        table));
  }

  void run() {
    requireBetween("--kelly", turn.appetite.kelly, 1e-6, 1);
    if (budget) turn.appetite.budget = Money::fromCredits(*budget, "--budget");
    const client::MarketSource source(path, table);
    client::Client api(connection);
    const nlohmann::json before = api.get(client::marketPath(turn.market));
    const nlohmann::json belief = source.stateMoveFor(before);
    if (belief.at("indicators").empty()) files::refuseFile("none of the file's questions is open");
    turn.correlations =
        source.market().value("/latent/correlations"_json_pointer, std::vector<double>());
    const nlohmann::json report = turn.play(api, belief);
    if (connection.json) return client::printJson(report);
    if (!report.at("bet")) {
      return fmt::print("No bet would make a bankroll of {} credits grow, staking at most {}.\n",
                        client::credits(report["bankroll"]), client::credits(report["allowance"]));
    }
    client::printBet(before, report["move"], report, turn.dryRun);
    fmt::print(
        "If the belief is right, it earns {:.2f} on average, and the log of a bankroll of {} "
        "grows by {:.3g}.\n",
        report.value("expectedProfit", 0.0), client::credits(report["bankroll"]),
        report.value("growth", 0.0));
  }
};

const Subcommand<BotCommand> kBot("bot", "Trade a belief file against a market, by Kelly's rule");

}  // namespace
}  // namespace lavex::cli
