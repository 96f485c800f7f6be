#include <fmt/core.h>

#include "api/files/spelling.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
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
    const client::Reply reply = api.get(client::marketPath(market) + "/position");
    if (connection.json) return client::printJson({reply.text()});
    const json::Value position = reply.root();
    if (position.flag("settled")) {
      return fmt::print(
          "The market is settled, and your profit was {} credits.\n",
          client::roundCredits(position.optional("profit", &json::Value::number).value_or(0)));
    }
    const std::vector<json::Value> holdings = position.list("holdings", std::identity());
    const std::vector<json::Value> moves = position.list("moves", std::identity());
    if (holdings.empty() && moves.empty()) return fmt::print("You hold nothing in this market.\n");
    if (!holdings.empty()) printHoldings(holdings, client::fetchMarket(api, market));
    if (!moves.empty()) printMoves(moves);
    const std::optional<json::Value> prospects = position.find("prospects");
    if (!prospects) return;
    fmt::print("At the market's prices, all of it can be expected to pay {} credits.\n",
               client::roundCredits((*prospects)["expectedValue"].number()));
    if (const auto cash = prospects->find("saleCash")) {
      fmt::print("Selling now would return {}.\n", client::roundCredits(cash->number()));
    }
  }

  static std::vector<std::string> rowOf(const std::string& what, const json::Value& item,
                                        const std::string& title) {
    const auto amount = [&](std::string_view name) {
      return client::roundCredits(item[name].number());
    };
    return {what, amount("cost"), amount("value"), amount("profit"), title};
  }

  static void printHoldings(const std::vector<json::Value>& holdings,
                            const client::ShownMarket& running) {
    terminal::Rows rows{{"shares win", "cost", "value", "profit", "question"}};
    for (const json::Value& holding : holdings) {
      const QuestionTerms& question =
          running.questions[running.find(holding["questionId"].text())].terms;
      rows.push_back(
          rowOf(client::winningsText(holding["shares"].list(&json::Value::number), question),
                holding, question.title + (holding.flag("sellable") ? "" : " (closed)")));
    }
    terminal::printTable(rows, "lrrrl");
    fmt::print("\n");
  }

  static void printMoves(const std::vector<json::Value>& moves) {
    terminal::Rows rows{{"move", "cost", "value", "profit", ""}};
    for (const json::Value& move : moves) {
      const double share = move["share"].number();
      const std::string& kind = move["kind"].text();
      rows.push_back(
          rowOf(fmt::format("{} {}{}", files::isoDate(move["at"].integer()),
                            kind == "latent" ? "drag" : kind,
                            share < 1 ? fmt::format(" ({} left)", terminal::percent(share)) : ""),
                move, move.optional("questionTitle", &json::Value::text).value_or("")));
    }
    terminal::printTable(rows, "lrrrl");
    fmt::print("\n");
  }
};

const Subcommand<PositionCommand> kPosition("position", "List your shares and moves in a market");

}  // namespace
}  // namespace lavex::cli
