#include <fmt/core.h>

#include "tools/cli/client/client.h"
#include "tools/cli/command.h"
#include "tools/terminal/layout.h"

namespace lavex::cli {
namespace {

struct LeaderboardShow {
  std::string by = "profit";
  std::string tournament;
  std::string account;
  std::string cursor;
  int limit = 20;
  client::Connection connection;

  Flags flags() {
    return connection.after(
        {{"--by", &by, "What to rank by", false, "", "", {"profit", "skill"}},
         {"--tournament", &tournament, "Rank this tournament's members", false, "", "ID"},
         {"--account", &account, "Say this account's rank, in place of yours", false, "", "ID"},
         {"--limit", &limit, "List at most this many"},
         {"--cursor", &cursor, "Go on where an earlier list ended"}});
  }

  void run() const {
    const client::Reply board =
        client::Client(connection)
            .get(fmt::format(
                "/v1/leaderboard?by={}&limit={}&tournamentId={}&accountId={}&cursor={}", by, limit,
                http::urlEscaped(tournament), http::urlEscaped(account), http::urlEscaped(cursor)));
    if (connection.json) return client::printJson({board.text()});
    terminal::Rows rows{{"rank", by, "resolved", "name"}};
    for (const json::Value& placing : board["items"].elements()) {
      rows.push_back({std::to_string(placing["rank"].integer()),
                      fmt::format("{:.{}f}", placing["value"].number(), by == "skill" ? 4 : 2),
                      std::to_string(placing["resolved"].integer()),
                      placing["account"]["name"].text()});
    }
    if (rows.size() == 1) return fmt::print("Nobody is ranked yet.\n");
    terminal::printTable(rows, "rrrl");
    if (const auto next = board.root().find("nextCursor")) {
      fmt::print("For more, add --cursor {}\n", next->text());
    }
    if (const auto own = board.root().find("placing")) {
      fmt::print("{} at rank {} of {}.\n", account.empty() ? "You are" : "That account is",
                 (*own)["rank"].integer(), board["rankedCount"].integer());
    } else if (!account.empty()) {
      fmt::print("That account is not ranked.\n");
    }
  }
};

const Subcommand<LeaderboardShow> kLeaderboard("leaderboard",
                                               "Show the leaderboard, and your rank");

}  // namespace
}  // namespace lavex::cli
