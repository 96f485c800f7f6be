#include <nlohmann/json.hpp>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"

namespace lavex::bench {
namespace {

constexpr std::size_t kTournamentIndicators = 51;
// The start of the year 2100.
constexpr std::int64_t kFarEnd = 4'102'444'800'000;

// Returns the path of a market in a new private tournament, which they have all joined.
std::string openPrivateMarket(LiveExchange& exchange, const std::vector<std::string>& keys,
                              nlohmann::json terms) {
  terms.update({{"title", "Benchmark"}, {"endsAt", kFarEnd}});
  const nlohmann::json tournament = exchange.admin().post("/v1/tournaments", terms);
  for (const std::string& key : keys) {
    JsonClient({exchange.url(), key})
        .post("/v1/memberships", {{"invitation", tournament.at("invitation")}});
  }
  return exchange.openMarket(kTournamentIndicators, tournament.at("id"));
}

void measureTournaments(Report& report) {
  if (!findProgram("wrk")) return report.skip("all", "wrk is absent");
  LiveExchange exchange;
  const std::vector<std::string> keys = exchange.openAccounts(report.quick() ? 10 : 1000);
  const auto rate = [&](const std::vector<Shot>& shots) {
    return exchange.measure(shots, 64, report.quick() ? 1 : 3).perSecond;
  };
  const auto betRate = [&](const std::string& market) {
    return rate(dragShots(market + "/bets", keys, {}));
  };
  const std::string open = exchange.openMarket(kTournamentIndicators);
  const double bets = betRate(open);
  const std::string forStakes = openPrivateMarket(exchange, keys, {{"bankroll", 1e5}});
  report.add({"drag bets in a private tournament", betRate(forStakes), "/s", "in a public market",
              bets, false, 0.8});
  report.add({"drag bets for points, netted",
              betRate(openPrivateMarket(exchange, keys, {{"mode", "points"}, {"cap", 1e6}})), "/s",
              "in a public market", bets});
  report.add({"comments posted", rate({{forStakes + "/comments", R"({"text": "Why?"})", keys[0]}}),
              "/s", "drag bets", bets});
  report.add({"pages of 50 comments", rate({{forStakes + "/comments", "", keys[0]}}), "/s"});
}

const Suite kTournamentSuite("tournaments", "Bets and comments in private tournaments, with wrk",
                             measureTournaments);

}  // namespace
}  // namespace lavex::bench
