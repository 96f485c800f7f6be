#include <fmt/core.h>

#include <map>

#include "api/files/text.h"
#include "api/wire/ids.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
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
    const client::ShownMarket before = client::fetchMarket(api, market);
    const client::EncodedMove chosen = move.moveOn(before);
    const client::Reply answer = api.post(before.path() + "/bets", [&](json::Writer& out) {
      out.key("move").raw(chosen.json);
      out.field("budget", budget);
      out.field("maxStake", maxStake);
      out.field("minShares", minShares);
      out.field("expectedVersion", expectedVersion);
      out.field("dryRun", dryRun);
    });
    if (connection.json) return client::printJson({answer.text(), client::notesJson(move.notes())});
    client::printBet(before, chosen.indicator, answer, dryRun);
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
    const client::ShownMarket before = client::fetchMarket(api, market);
    if (question && onlyMoves)
      throw std::runtime_error("give --question or --only-moves, not both");
    const client::Reply answer = api.post(before.path() + "/sell", [&](json::Writer& out) {
      if (question)
        out.field("questionId", api::idText(before.questions[before.find(*question)].id));
      if (onlyMoves) out.field("only", "moves");
      out.field("fraction", fraction);
      out.field("minCash", minCash);
      out.field("dryRun", dryRun);
    });
    if (connection.json) return client::printJson({answer.text()});

    client::printChanges(before, client::readView(answer.root()));
    const auto shortfall = answer.root().optional("shortfall", &json::Value::text);
    // After a shortfall, shares and moves may be sold in different parts, so no fraction is shown.
    const std::string part =
        shortfall && !onlyMoves ? "what can be sold" : terminal::percent(answer["sold"].number());
    const char* whole = question ? "those shares" : (onlyMoves ? "the moves" : "the position");
    fmt::print("{} {} of {} for {} credits.\n", dryRun ? "It would sell" : "Sold", part, whole,
               client::credits(answer["cash"].number()));
    printLeft(before, answer["left"]);
    if (!shortfall) return;
    const std::map<std::string, std::string> reasons{
        {"limit", "Selling more would pass a limit."},
        {"closedQuestion",
         "What is on closed questions cannot be sold, and is paid by their answers."},
        {"cash",
         "Selling more of the moves would need credits. A negative --min-cash allows that."}};
    fmt::print("{}\n", reasons.at(*shortfall));
  }

  void printLeft(const client::ShownMarket& running, const json::Value& left) const {
    const double moves = left["moves"].number();
    const std::vector<std::string> holdings = left["holdings"].list(&json::Value::text);
    if (holdings.empty() && moves == 0) {
      return fmt::print("Nothing {} left to sell.\n", dryRun ? "would be" : "is");
    }
    fmt::print("{}:\n", dryRun ? "It would leave" : "Left");
    for (const std::string& id : holdings) {
      fmt::print("  shares of {}\n", oneLine(running.questions[running.find(id)].terms.title));
    }
    if (moves > 0) fmt::print("  {} of your drags and other moves\n", terminal::percent(moves));
  }
};

const Subcommand<BetCommand> kBet("bet", "Bet on a market, or get a quote");
const Subcommand<SellCommand> kSell("sell", "Sell some or all of your position in a market");

}  // namespace
}  // namespace lavex::cli
