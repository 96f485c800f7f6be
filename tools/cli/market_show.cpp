#include <fmt/core.h>

#include "engine/core/unicode.h"
#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct MarketShow {
  std::string market;
  std::string search;
  std::string sort = "newest";
  std::string cursor;
  int limit = 50;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        {{"MARKET,--market", &market, "The market's id; without one, the markets are listed"},
         {"--search", &search, "List only markets with these words"},
         {"--sort",
          &sort,
          "Which markets come first",
          false,
          "",
          "",
          {"newest", "active", "volume"}},
         {"--limit", &limit, "List at most this many"},
         {"--cursor", &cursor, "Go on where an earlier list ended"}});
  }

  void run() const {
    client::Client api(connection);
    if (market.empty()) return list(api);
    const client::Reply answer = api.get(client::marketPath(market));
    if (connection.json) return client::printJson({answer.text()});
    client::printMarket(client::ShownMarket(answer));
    if (const auto total = answer.root().find("total")) printTotal(*total, api);
  }

  void printTotal(const json::Value& total, client::Client& api) const {
    const auto threshold = total.find("threshold");
    if (!threshold) return;
    const client::Reply headlines =
        api.call("POST", client::marketPath(market) + "/headlines", "{}");
    const auto chance = headlines.root().find("atLeast");
    if (!chance) return;
    const auto name = total.find("name");
    fmt::print("\n{}: {} to reach {}.\n",
               name && !name->text().empty() ? oneLine(name->text()) : "Total",
               terminal::percent(chance->number()), threshold->integer());
  }

  void list(client::Client& api) const {
    const client::Reply page =
        api.get(fmt::format("/v1/markets?limit={}&sort={}&search={}&cursor={}", limit, sort,
                            http::urlEscaped(search), http::urlEscaped(cursor)));
    if (connection.json) return client::printJson({page.text()});
    terminal::Rows rows{{"id", "status", "questions", "bets", "title"}};
    for (const json::Value& item : page["items"].elements()) {
      rows.push_back({item["id"].text(), item["status"].text(),
                      std::to_string(item["questionCount"].integer()),
                      std::to_string(item["betCount"].integer()), item["title"].text()});
    }
    terminal::printTable(rows, "rlrrl");
    if (const auto next = page.root().find("nextCursor")) {
      fmt::print("For more, add --cursor {}\n", next->text());
    }
  }
};

const Subcommand<MarketShow> kMarketShow("market show", "Show a market, or list the markets");

}  // namespace
}  // namespace lavex::cli
