#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <semaphore>
#include <stdexcept>

#include "api/service/service.h"
#include "storage/database.h"
#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"
#include "tools/bench/workload/random_markets.h"

// What a long history costs: one million bets against ten.
namespace lavex::bench {
namespace {

constexpr std::size_t kHistoryIndicators = 51;
constexpr int kHistoryMarkets = 10;
constexpr std::ptrdiff_t kFillWindow = 2048;

// Drags by every account in turn, made without HTTP, which only makes them quicker to make.
void storeBets(const std::string& database, const std::string& marketPath, std::int64_t count) {
  std::vector<Account> accounts;
  Database(database, Database::Role::auditor).read([&](Queries& queries) {
    accounts = queries.accounts({.limit = kPageSizeMax}).items;
  });
  const Id market(std::stoll(marketPath.substr(marketPath.rfind('/') + 1)));
  std::counting_semaphore<kFillWindow> window(kFillWindow);
  std::atomic<std::int64_t> refused = 0;
  workload::Random random(market.value());
  Service service({.database = database});
  for (std::int64_t bet = 0; bet < count; ++bet) {
    window.acquire();
    const LatentMove drag{random.uniform(-0.3, 0.3), random.uniform(0.9, 1.1)};
    service.execute({accounts[bet % accounts.size()].id, PlaceBet{market, drag}},
                    [&](const Result<Receipt>& result) {
                      refused += result.error ? 1 : 0;
                      window.release();
                    });
  }
  service.stop();
  if (refused > 0) throw std::runtime_error(fmt::format("{} bets were refused", refused.load()));
}

double peakMegabytes(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1000;
}

struct Footprint {
  double startSeconds = 0;
  double betSeconds = 0;
  double megabytes = 0;
};

// A fresh server's time to its first bet, and then its latency and memory under one bettor.
Footprint footprintOf(const std::string& database, const std::vector<Shot>& drags, int seconds) {
  std::optional<Process> server;
  std::string url;
  std::vector<double> starts(5);
  for (double& start : starts) {
    server.reset();
    start = secondsOf([&] {
      server.emplace(std::vector<std::string>{lavexProgram(), "serve", "--db", database, "--port",
                                              "0", "--no-rate-limit", "--quiet"});
      url = server->readLine().value();
      url.erase(0, url.find("http://"));
      JsonClient({url, drags[0].apiKey}).post(drags[0].path, nlohmann::json::parse(drags[0].body));
    });
  }
  std::ranges::sort(starts);
  const LoadResult load = Load(url, drags, 1, seconds).finish();
  if (load.refused > 0) throw std::runtime_error("a bet was refused");
  return {starts[starts.size() / 2], load.medianSeconds, peakMegabytes(server->id())};
}

void measureSettlement(Report& report, const std::string& database, const std::string& path,
                       const std::vector<Shot>& otherDrags, int seconds) {
  LiveExchange exchange(database);
  const nlohmann::json market = exchange.admin().get(path);
  const LoadResult quiet = exchange.measure(otherDrags, 4, seconds);
  const auto settle = [&] {
    for (const nlohmann::json& indicator : market.at("indicators")) {
      exchange.admin().post(
          fmt::format("/v1/questions/{}/resolve", indicator.at("questionId").get<std::string>()),
          {{"outcome", indicator.at("probability") < 0.5 ? "NO" : "YES"}});
    }
    exchange.awaitStatus(path, "settled");
  };
  double settling = 0;
  const double worstP99 = exchange.worstP99While(otherDrags, [&] { settling = secondsOf(settle); });
  report.add({fmt::format("settling {} bets while another market trades",
                          market.at("betCount").get<int>()),
              settling});
  report.add({"a bet's 99th percentile, in its worst second", worstP99, "s", "with no settlement",
              quiet.p99Seconds});
}

void measureHistory(Report& report) {
  if (!findProgram("wrk")) {
    report.skip("history", "it needs wrk");
    return;
  }
  const std::int64_t betsPerMarket = report.quick() ? 200 : 1'000'000;
  const int seconds = report.quick() ? 1 : 3;
  const ScratchFolder folder;
  const std::string database = folder.pathOf("lavex.db");
  std::vector<std::string> paths(kHistoryMarkets);
  std::vector<std::string> keys;
  {
    LiveExchange exchange(database);
    for (std::string& path : paths) path = exchange.openMarket(kHistoryIndicators);
    keys = exchange.openAccounts(report.quick() ? 20 : 1000);
  }
  const auto dragsIn = [&](const std::string& path) {
    return dragShots(path + "/bets", keys, nlohmann::json::object());
  };

  storeBets(database, paths.front(), betsPerMarket);
  const Footprint small = footprintOf(database, dragsIn(paths.front()), seconds);
  const auto bytesBefore = static_cast<double>(std::filesystem::file_size(database));
  for (int i = 1; i < kHistoryMarkets; ++i) storeBets(database, paths[i], betsPerMarket);
  const double bytesAdded = static_cast<double>(std::filesystem::file_size(database)) - bytesBefore;
  const Footprint large = footprintOf(database, dragsIn(paths.back()), seconds);

  const auto compare = [&](std::string_view name, const char* unit, double Footprint::* figure) {
    report.add(
        {.name = fmt::format("{}, with {} bets stored", name, kHistoryMarkets * betsPerMarket),
         .value = large.*figure,
         .unit = unit,
         .baselineName = "with a tenth",
         .baseline = small.*figure,
         .atMost = 2});
  };
  compare("start to first bet", "s", &Footprint::startSeconds);
  compare("a bet's median latency", "s", &Footprint::betSeconds);
  compare("peak memory", "MB", &Footprint::megabytes);
  report.add({"disk per drag, with indexes and snapshots",
              bytesAdded / static_cast<double>((kHistoryMarkets - 1) * betsPerMarket), "bytes"});
  measureSettlement(report, database, paths[1], dragsIn(paths.back()), seconds);
}

const Suite kHistorySuite("history", "Start-up, memory and settlement with ten million bets stored",
                          measureHistory);

}  // namespace
}  // namespace lavex::bench
