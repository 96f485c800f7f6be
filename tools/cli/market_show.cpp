#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/cli/client/client.h"
#include "tools/cli/client/display.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct MarketShow {
  std::string market;
  std::string search;
  int limit = 50;
  client::Connection connection;

  Flags flags() {
    return connection.after({{"MARKET,--market", &market,
                              "The market's id; without one, the newest markets are listed"},
                             {"--search", &search, "List only markets with these words"},
                             {"--limit", &limit, "List at most this many"}});
  }

  void run() const {
    client::Client api(connection);
    if (market.empty()) return list(api);
    const nlohmann::json answer = api.get(client::marketPath(market));
    connection.json ? client::printJson(answer) : client::printMarket(answer);
  }

  void list(client::Client& api) const {
    const nlohmann::json page =
        api.get(fmt::format("/v1/markets?limit={}{}{}", limit,
                            search.empty() ? "" : "&search=", client::escaped(search)));
    if (connection.json) return client::printJson(page);
    terminal::Rows rows{{"id", "status", "questions", "bets", "title"}};
    for (const nlohmann::json& item : page.at("items")) {
      rows.push_back({item.at("id"), item.at("status"), item.at("questionCount").dump(),
                      item.at("betCount").dump(), item.at("title")});
    }
    terminal::printTable(rows, "rlrrl");
    if (page.contains("nextCursor")) fmt::print("There are more: see --limit and --search.\n");
  }
};

const Subcommand<MarketShow> kMarketShow("market show", "Show a market, or list the markets");

}  // namespace
}  // namespace lavex::cli
