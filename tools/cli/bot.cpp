#include <fmt/core.h>

#include "api/files/text.h"
#include "api/wire/requests.h"
#include "tools/cli/client/bot_turn.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/client/move_flags.h"
#include "tools/cli/command.h"

namespace lavex::cli {
namespace {

struct BotCommand {
  std::string path;
  std::string market;
  std::optional<double> budget;
  client::BotTurn turn;
  client::MarketFileFlags reading;
  client::Connection connection;

  Flags flags() {
    return connection.after(reading.after(
        {{"FILE", &path, "The belief: a market file, as lavex fit and lavex polls write", true},
         {"MARKET,--market", &market, "The market's id", true},
         {"--kelly", &turn.appetite.kelly, "The part of your credits that is the bot's bankroll"},
         {"--budget", &budget, "The most to stake on this bet", false, "", "CREDITS"},
         {"--dry-run", &turn.dryRun, "Only say what it would bet"}}));
  }

  void run() {
    requireBetween("--kelly", turn.appetite.kelly, 1e-6, 1);
    if (budget) turn.appetite.budget = Money::fromCredits(*budget, "--budget");
    const client::MarketSource source(path, reading);
    client::Client api(connection);
    const client::ShownMarket before = client::fetchMarket(api, market);
    const StateMove belief = source.stateMoveFor(before);
    if (belief.indicators.empty()) files::refuseFile("none of the file's questions is open");
    const auto* factors = std::get_if<FactorTerms>(&source.market().latent);
    const client::BotReport report = turn.play(
        api, before, {belief, factors != nullptr ? factors->correlations : std::vector<double>()});
    connection.json ? printJson(report, before, source) : print(report, before);
  }

  void printJson(const client::BotReport& report, const client::ShownMarket& before,
                 const client::MarketSource& source) const {
    const std::string own = json::objectOf([&](json::Writer& out) {
      out.field("bankroll", report.bankroll);
      out.field("allowance", report.allowance);
      out.field("dryRun", turn.dryRun);
      out.field("bet", report.decision.has_value());
      if (!report.decision) return out.field("stake", 0);
      out.key("move").object([&] { api::writeMove(out, report.decision->move, before.questions); });
      out.field("growth", report.decision->growth);
      out.field("expectedProfit", report.decision->expectedProfit);
    });
    client::printJson(
        {own, report.bet ? report.bet->text() : "{}", client::notesJson(source.notes())});
  }

  void print(const client::BotReport& report, const client::ShownMarket& before) const {
    if (!report.decision) {
      return fmt::print("No bet would make a bankroll of {} credits grow, staking at most {}.\n",
                        client::credits(report.bankroll), report.allowance.text());
    }
    const bot::Decision& decision = *report.decision;
    client::printBet(before, client::indicatorBoughtBy(decision.move), *report.bet, turn.dryRun);
    fmt::print(
        "If the belief is right, it earns {:.2f} on average, and the log of a bankroll of {} "
        "grows by {:.3g}.\n",
        decision.expectedProfit, client::credits(report.bankroll), decision.growth);
  }
};

const Subcommand<BotCommand> kBot("bot", "Trade a belief file against a market, by Kelly's rule");

}  // namespace
}  // namespace lavex::cli
