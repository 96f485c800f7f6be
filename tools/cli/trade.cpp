#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "api/files/text.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/client/move_flags.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct BetCommand {
  std::string market;
  client::MoveFlags move;
  std::optional<double> budget;
  std::optional<double> maxStake;
  std::optional<double> minShares;
  std::optional<std::int64_t> expectedVersion;
  bool dryRun = false;
  client::Connection connection;

  Flags flags() {
    Flags all = move.flags();
    all.insert(all.end(),
               {{"MARKET,--market", &market, "The market's id", true},
                {"--budget", &budget, "Go only as far as this stake pays for"},
                {"--max-stake", &maxStake, "Refuse if the stake is higher"},
                {"--min-shares", &minShares, "Refuse if the shares would win less"},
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
    if (minShares) request["minShares"] = *minShares;
    if (expectedVersion) request["expectedVersion"] = *expectedVersion;
    const nlohmann::json answer = api.post(client::marketPath(market) + "/bets", request);
    if (connection.json) return client::printJson(answer);
    client::printBet(before, request["move"], answer, dryRun);
  }
};

struct SellCommand {
  std::string market;
  std::optional<std::string> question;
  bool onlyMoves = false;
  double fraction = 1;
  double minCash = 0;
  bool dryRun = false;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        {{"MARKET,--market", &market, "The market's id", true},
         {"--question", &question, "Sell only its shares: its id, or a part of its title"},
         {"--only-moves", &onlyMoves, "Sell drags and other moves, and keep the shares"},
         {"--fraction", &fraction, "The part to sell; 0 only takes out what is certain"},
         {"--min-cash", &minCash, "Refuse if the sale returns less"},
         {"--dry-run", &dryRun, "Only get a quote"}});
  }

  void run() const {
    client::Client api(connection);
    const nlohmann::json before = api.get(client::marketPath(market));
    if (question && onlyMoves)
      throw std::runtime_error("give --question or --only-moves, not both");
    nlohmann::json request = {{"fraction", fraction}, {"minCash", minCash}, {"dryRun", dryRun}};
    if (question) request["questionId"] = client::findIndicator(before, *question).at("questionId");
    if (onlyMoves) request["only"] = "moves";
    const nlohmann::json answer = api.post(client::marketPath(market) + "/sell", request);
    if (connection.json) return client::printJson(answer);

    client::printChanges(before, answer);
    // Shares and moves may be sold to different degrees, and then no one fraction is true.
    const std::string part = answer.contains("shortfall") && !onlyMoves
                                 ? "what can be sold"
                                 : terminal::percent(answer.at("sold"));
    const char* whole = question ? "those shares" : (onlyMoves ? "the moves" : "the position");
    fmt::print("{} {} of {} for {} credits.\n", dryRun ? "It would sell" : "Sold", part, whole,
               client::credits(answer.at("cash")));
    printLeft(before, answer.at("left"));
    if (!answer.contains("shortfall")) return;
    const std::map<std::string, std::string> reasons{
        {"limit", "Selling more would pass a limit."},
        {"closedQuestion",
         "What is on closed questions cannot be sold, and is paid by their answers."},
        {"cash",
         "Selling more of the moves would need credits. A negative --min-cash allows that."}};
    fmt::print("{}\n", reasons.at(answer["shortfall"]));
  }

  void printLeft(const nlohmann::json& running, const nlohmann::json& left) const {
    const double moves = left.at("moves");
    if (left.at("holdings").empty() && moves == 0) {
      return fmt::print("Nothing {} left to sell.\n", dryRun ? "would be" : "is");
    }
    fmt::print("{}:\n", dryRun ? "It would leave" : "Left");
    for (const nlohmann::json& id : left["holdings"]) {
      fmt::print("  shares of {}\n",
                 oneLine(client::findIndicator(running, id).value("title", "")));
    }
    if (moves > 0) fmt::print("  {} of your drags and other moves\n", terminal::percent(moves));
  }
};

const Subcommand<BetCommand> kBet("bet", "Bet on a market, or get a quote");
const Subcommand<SellCommand> kSell("sell", "Sell some or all of your position in a market");

}  // namespace
}  // namespace lavex::cli
