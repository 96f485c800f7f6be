#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/client/market_source.h"
#include "tools/cli/client/share_text.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct PositionCommand {
  std::string market;
  client::Connection connection;

  Flags flags() {
    return connection.after({{"MARKET,--market", &market, "The market's id", true}});
  }

  void run() const {
    client::Client api(connection);
    const nlohmann::json position = api.get(client::marketPath(market) + "/position");
    if (connection.json) return client::printJson(position);
    if (position.value("settled", false)) {
      return fmt::print("The market is settled, and your profit was {} credits.\n",
                        client::roundCredits(position.value("profit", 0.0)));
    }
    const nlohmann::json holdings = position.value("holdings", nlohmann::json::array());
    const nlohmann::json moves = position.value("moves", nlohmann::json::array());
    if (holdings.empty() && moves.empty()) return fmt::print("You hold nothing in this market.\n");
    if (!holdings.empty()) printHoldings(holdings, api.get(client::marketPath(market)));
    if (!moves.empty()) printMoves(moves);
    if (!position.contains("prospects")) return;
    const nlohmann::json& prospects = position["prospects"];
    fmt::print("At the market's prices, all of it can be expected to pay {} credits.\n",
               client::roundCredits(prospects.at("expectedValue")));
    if (!prospects.contains("saleCash")) return;
    fmt::print("Selling now would return {}.\n", client::roundCredits(prospects["saleCash"]));
  }

  static std::vector<std::string> rowOf(std::string what, const nlohmann::json& item,
                                        std::string title) {
    return {std::move(what), client::roundCredits(item.at("cost")),
            client::roundCredits(item.at("value")), client::roundCredits(item.at("profit")),
            std::move(title)};
  }

  static void printHoldings(const nlohmann::json& holdings, const nlohmann::json& running) {
    terminal::Rows rows{{"shares win", "cost", "value", "profit", "question"}};
    for (const nlohmann::json& holding : holdings) {
      const nlohmann::json& indicator = client::findIndicator(running, holding.at("questionId"));
      rows.push_back(
          rowOf(client::winningsText(holding.at("shares"), indicator.at("answers")), holding,
                indicator.value("title", "") + (holding.at("sellable") ? "" : " (closed)")));
    }
    terminal::printTable(rows, "lrrrl");
    fmt::print("\n");
  }

  static void printMoves(const nlohmann::json& moves) {
    terminal::Rows rows{{"move", "cost", "value", "profit", ""}};
    for (const nlohmann::json& move : moves) {
      const double share = move.at("share");
      rows.push_back(
          rowOf(fmt::format("{} {}{}", terminal::isoDate(move.at("at")),
                            move.at("kind") == "latent" ? "drag" : move.value("kind", ""),
                            share < 1 ? fmt::format(" ({} left)", terminal::percent(share)) : ""),
                move, move.value("questionTitle", "")));
    }
    terminal::printTable(rows, "lrrrl");
    fmt::print("\n");
  }
};

const Subcommand<PositionCommand> kPosition("position", "List your shares and moves in a market");

}  // namespace
}  // namespace lavex::cli
