#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"

namespace lavex::bench {
namespace {

constexpr int kHttpConnections = 64;

int secondsPerRun(const Report& report) { return report.quick() ? 1 : 4; }

void measureQuoteRates(Report& report, LiveExchange& exchange, const std::string& market,
                       const std::vector<std::string>& keys) {
  const auto rate = [&](const std::vector<Shot>& shots) {
    return exchange.measure(shots, kHttpConnections, secondsPerRun(report)).perSecond;
  };
  const double health = rate({{"/healthz"}});
  report.add({"drag quotes, 51 indicators",
              rate(dragShots(market + "/bets", keys, {{"dryRun", true}})), "/s", "/healthz", health,
              false, 0.25});
  nlohmann::json indicators = evenIndicators(51);
  for (nlohmann::json& indicator : indicators) indicator.erase("title");
  report.add({"stateless drag quotes, 51 indicators",
              rate(dragShots("/v1/calc/quote", std::vector<std::string>(keys.size()),
                             {{"liquidity", 100}, {"indicators", indicators}})),
              "/s", "/healthz", health, false, 0.1});
}

void measureBetsUnderStress(Report& report, LiveExchange& exchange, const std::string& market,
                            const std::vector<std::string>& keys) {
  const std::size_t size = report.quick() ? 20 : 500;
  nlohmann::json revisions = nlohmann::json::array();
  for (std::size_t i = 0; i < size; ++i)
    revisions.push_back({{"index", i}, {"probability", 0.4}, {"loading", 0.7}});
  const nlohmann::json heavy = {{"move", {{"kind", "state"}, {"indicators", revisions}}},
                                {"dryRun", true}};
  const Shot heavyQuote{exchange.openMarket(size) + "/bets", heavy.dump()};
  const Shot signIn{"/v1/session", R"({"name":"platform0","password":"not a secret"})", "",
                    "X-Lavex-Page: 1"};

  const int seconds = secondsPerRun(report);
  const std::vector<Shot> bets = dragShots(market + "/bets", keys, {});
  const double quiet = exchange.measure(bets, kHttpConnections, seconds).p99Seconds;
  Load quotes(exchange.url(), {heavyQuote}, 8, seconds);
  Load signIns(exchange.url(), {signIn}, 8, seconds);
  const double stressed = exchange.measure(bets, kHttpConnections, seconds).p99Seconds;
  report.add({"a bet's 99th percentile under heavy quotes, sign-ins",
              stressed,
              "s",
              "when quiet",
              quiet,
              false,
              {},
              5});
  report.add({fmt::format("  meanwhile, state quotes of {} indicators", size),
              quotes.finish().perSecond, "/s"});
  report.add({"  meanwhile, sign-ins", signIns.finish().perSecond, "/s"});
}

void measureHttp(Report& report) {
  if (!findProgram("wrk")) return report.skip("all", "wrk is absent");
  LiveExchange exchange;
  const std::string market = exchange.openMarket(51);
  const std::vector<std::string> keys = exchange.openAccounts(report.quick() ? 10 : 1000);
  measureQuoteRates(report, exchange, market, keys);
  measureBetsUnderStress(report, exchange, market, keys);
}

void measureAnalysisOverHttp(Report& report) {
  LiveExchange exchange;
  JsonClient& client = exchange.admin();
  const auto compare = [&](std::size_t size,
                           const std::vector<std::pair<std::string, nlohmann::json>>& analyses) {
    const std::string market = exchange.openMarket(size);
    const auto drag = nlohmann::json::parse(dragShots({}, {""}, {{"dryRun", true}}).front().body);
    const double quote = report.secondsPerCall([&] { client.post(market + "/bets", drag); });
    for (const auto& analysis : analyses) {
      const std::string path = market + "/" + analysis.first;
      const double seconds = report.secondsPerCall([&] {
        analysis.second.is_null() ? client.get(path) : client.post(path, analysis.second);
      });
      report.add({fmt::format("{}, {} questions", analysis.first, size),
                  seconds,
                  "s",
                  "a drag's quote",
                  quote,
                  false,
                  {},
                  100});
    }
  };
  compare(report.quick() ? 10 : 500,
          {{"watchlist", nullptr},
           {"signal-to-noise", nullptr},
           {"futures", {{"count", 20}, {"outlook", "low"}}},
           {"what-if", nlohmann::json::parse(R"({"outcomes": [{"index": 5, "outcome": "YES"}]})")},
           {"conditional", {{"given", {{"from", 0.5}}}}}});
  // They sum to 561, near the 538 electoral votes.
  std::vector<int> votes(51);
  for (std::size_t i = 0; i < votes.size(); ++i) votes[i] = 3 + static_cast<int>(i % 17);
  compare(51, {{"total", {{"weights", votes}, {"threshold", 270}}}});
}

const Suite kHttpSuite("http", "Quote rates, and bets under stress, with wrk", measureHttp);
const Suite kHttpAnalysisSuite("http-analysis", "Each analysis over HTTP", measureAnalysisOverHttp);

}  // namespace
}  // namespace lavex::bench
