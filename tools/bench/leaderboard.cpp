#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"

namespace lavex::bench {
namespace {

struct LeaderboardTimes {
  std::int64_t bets = 0;
  // From the first resolution until the market is settled and scored.
  double scoring = 0;
  double first = 0;
  double later = 0;
  double profile = 0;
};

// Until a trader's profile counts all the questions.
void awaitScores(JsonClient& api, const std::string& profile, std::size_t questions) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(10);
  while (api.get(profile).value("/skill/resolved"_json_pointer, std::size_t{0}) < questions) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("the market was not scored");
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

LeaderboardTimes timeLeaderboard(const Report& report, std::int64_t bets) {
  LiveExchange exchange;
  JsonClient& api = exchange.admin();
  const std::string path = exchange.openMarket(report.quick() ? 5 : 51);
  const std::vector<Shot> shots = dragShots(
      path + "/bets", exchange.openAccounts(report.quick() ? 5 : 1000), nlohmann::json::object());
  LeaderboardTimes times;
  for (; times.bets < bets; times.bets = api.get(path).at("betCount")) {
    exchange.measure(shots, report.quick() ? 1 : 64, 1);
  }

  const std::string trader = api.get(path + "/bets?limit=1").at("/items/0/account/id"_json_pointer);
  const std::string profile = fmt::format("/v1/accounts/{}/profile", trader);
  const nlohmann::json indicators = api.get(path).at("indicators");
  times.scoring = secondsOf([&] {
    for (const nlohmann::json& indicator : indicators) {
      api.post(fmt::format("/v1/questions/{}/resolve", indicator.value("questionId", "")),
               {{"outcome", indicator.at("probability") > 0.4 ? "YES" : "NO"}});
    }
    awaitScores(api, profile, indicators.size());
  });
  const auto ask = [&] { keep(api.get("/v1/leaderboard?by=skill")); };
  times.first = secondsOf(ask);
  times.later = report.secondsPerCall(ask);
  times.profile = report.secondsPerCall([&] { keep(api.get(profile)); });
  return times;
}

void measureLeaderboard(Report& report) {
  if (!findProgram("wrk")) return report.skip("leaderboard", "wrk is absent");
  const LeaderboardTimes few = timeLeaderboard(report, report.quick() ? 1 : 100'000);
  const LeaderboardTimes many = report.quick() ? few : timeLeaderboard(report, 1'000'000);
  const auto add = [&](const char* name, double LeaderboardTimes::* time,
                       std::optional<double> goal) {
    report.add({.name = fmt::format("{}, {} bets", name, many.bets),
                .value = many.*time,
                .baselineName = fmt::format("with {} bets", few.bets),
                .baseline = few.*time,
                .atMost = goal});
  };
  add("leaderboard, first after a resolution", &LeaderboardTimes::first, 2);
  add("leaderboard, later", &LeaderboardTimes::later, 2);
  add("profile", &LeaderboardTimes::profile, 2);
  add("resolving, settling and scoring", &LeaderboardTimes::scoring, {});
}

const Suite kLeaderboardSuite("leaderboard", "Leaderboards and profiles as bets pile up",
                              measureLeaderboard);

}  // namespace
}  // namespace lavex::bench
