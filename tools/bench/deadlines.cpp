#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"

namespace lavex::bench {
namespace {

void measureDeadlines(Report& report) {
  using namespace std::chrono_literals;
  if (!findProgram("wrk")) return report.skip("deadlines", "it needs wrk");
  const int markets = report.quick() ? 1 : 10;
  const std::size_t questions = report.quick() ? 100 : 2000;
  LiveExchange exchange;
  const std::vector<Shot> drags = dragShots(exchange.openMarket(51) + "/bets",
                                            exchange.openAccounts(100), nlohmann::json::object());
  const double quiet = exchange.worstP99While(drags, [] { std::this_thread::sleep_for(500ms); });

  // Late enough for all the markets to be opened first.
  const auto close = std::chrono::system_clock::now() + 2s + markets * 1s;
  nlohmann::json indicators = evenIndicators(questions);
  for (nlohmann::json& indicator : indicators) {
    indicator["closesAt"] = close.time_since_epoch() / 1ms;
  }
  const nlohmann::json terms{{"title", "Closing"}, {"liquidity", 0.01}, {"indicators", indicators}};
  std::string last;
  for (int market = 0; market < markets; ++market) {
    last = exchange.admin().post("/v1/markets", terms).at("id");
  }
  std::this_thread::sleep_until(close - 100ms);
  std::chrono::duration<double> closing{};
  const double worst = exchange.worstP99While(drags, [&] {
    exchange.awaitStatus(client::marketPath(last), "closed");
    closing = std::chrono::system_clock::now() - close;
  });
  report.add(
      {fmt::format("closing {} markets of {} questions", markets, questions), closing.count()});
  report.add(
      {"another market's 99th percentile, in its worst second", worst, "s", "when quiet", quiet});
}

const Suite kDeadlineSuite("deadlines", "Other markets' bets while many close at one moment",
                           measureDeadlines);

}  // namespace
}  // namespace lavex::bench
