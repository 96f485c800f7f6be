#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"
#include "tools/bench/postgres.h"
#include "tools/workload/random_markets.h"

// Durable bets a second over HTTP, beside pgbench.
namespace lavex::bench {
namespace {

constexpr std::size_t kBetIndicators = 51;
constexpr int kBetConnections = 64;
constexpr std::size_t kRequestsPerSale = 50;
constexpr std::size_t kResolvedInMix = 10;

// Its TPC-B-like script at its best number of clients, with prepared statements.
double bestPgbenchRate(ScratchPostgres& postgres, bool quick) {
  const std::string pgbench = findProgram("pgbench").value();
  const std::string url = postgres.newDatabase();
  // It reports its progress on standard error.
  Process({"sh", "-c", R"("$@" 2>&1)", "sh", pgbench, "--initialize", "--quiet", "--scale",
           quick ? "1" : "32", url})
      .finish();
  double best = 0;
  for (const int clients : quick ? std::vector{4} : std::vector{4, 8, 16, 32, 64}) {
    const std::string output = Process({pgbench, "--no-vacuum", "--protocol=prepared", "--client",
                                        std::to_string(clients), "--time", quick ? "1" : "3", url})
                                   .finish();
    best = std::max(best, std::stod(output.substr(output.find("tps = ") + 6)));
  }
  return best;
}

// Half drags and half news bets. Each account in its turn sells all, once in fifty of its requests.
std::vector<Shot> mixedShots(LiveExchange& exchange, const std::vector<std::string>& keys,
                             const std::string& saleBody) {
  const std::string path = exchange.openMarket(kBetIndicators);
  nlohmann::json indicators = exchange.admin().get(path).at("indicators");
  for (std::size_t resolved = 0; resolved < kResolvedInMix; ++resolved) {
    // Spread over the range of prices, each as the market expects.
    const std::size_t index = 4 * resolved;
    exchange.admin().post(fmt::format("/v1/questions/{}/resolve",
                                      indicators[index].at("questionId").get<std::string>()),
                          {{"outcome", indicators[index].at("probability") < 0.5 ? "NO" : "YES"}});
    indicators.erase(index);
  }
  const nlohmann::json market = exchange.admin().get(path);
  const double mean = market.at("latent").at("mean");
  const double sd = market.at("latent").at("sd");
  std::vector<nlohmann::json> open;
  std::ranges::copy_if(
      market.at("indicators"), std::back_inserter(open),
      [](const nlohmann::json& indicator) { return indicator.at("status") == "open"; });

  workload::Random random(1);
  const auto randomBet = [&](const std::string& key) {
    nlohmann::json move = {{"kind", "latent"},
                           {"mean", mean + sd * random.uniform(-0.3, 0.3)},
                           {"sd", sd * random.uniform(0.9, 1.1)}};
    if (random.chance(0.5)) {
      const nlohmann::json& indicator = open[random.below(open.size())];
      const Estimate price =
          workload::nudged(random, indicator.at("probability").get<double>(), 0.3);
      move = {{"kind", "news"},
              {"questionId", indicator.at("questionId")},
              {"probability", std::get<double>(price)}};
    }
    return Shot{path + "/bets", nlohmann::json{{"move", move}}.dump(), key};
  };
  // Everyone starts with a position.
  for (const std::string& key : keys) {
    client::Client({exchange.url(), key})
        .post(path + "/bets", nlohmann::json::parse(randomBet(key).body));
  }
  std::vector<Shot> shots;
  for (std::size_t round = 0; round < kRequestsPerSale; ++round) {
    for (std::size_t account = 0; account < keys.size(); ++account) {
      const bool sells = account % kRequestsPerSale == round;
      shots.push_back(sells ? Shot{path + "/sell", saleBody, keys[account]}
                            : randomBet(keys[account]));
    }
  }
  return shots;
}

// The connections are shared among `count` servers, and all bet on one market.
double postgresRate(const std::string& url, int count, std::size_t accounts, int seconds) {
  std::deque<LiveExchange> servers;
  for (int i = 0; i < count; ++i) servers.emplace_back(url);
  std::vector<Shot> shots =
      dragShots(servers.back().openMarket(kBetIndicators) + "/bets",
                servers.back().openAccounts(accounts), nlohmann::json::object());
  std::deque<Load> loads;
  for (const LiveExchange& server : servers) {
    loads.emplace_back(server.url(), shots,
                       (kBetConnections + static_cast<int>(loads.size())) / count, seconds);
    std::ranges::rotate(shots, shots.begin() + std::ssize(shots) / count);
  }
  double rate = 0;
  for (Load& load : loads) rate += load.finish().perSecond;
  return rate;
}

void measureThroughput(Report& report) {
  if (!findProgram("wrk") || !ScratchPostgres::isInstalled()) {
    report.skip("durable bets", "it needs wrk and PostgreSQL");
    return;
  }
  const int seconds = report.quick() ? 1 : 10;
  const std::size_t accounts = report.quick() ? 50 : 1000;
  ScratchPostgres postgres;
  const auto add = [&, baseline = bestPgbenchRate(postgres, report.quick())](
                       std::string name, double rate, std::optional<double> goal) {
    report.add({.name = std::move(name),
                .value = rate,
                .unit = "/s",
                .baselineName = "pgbench",
                .baseline = baseline,
                .atLeast = goal});
  };
  {
    LiveExchange exchange;
    const std::vector<std::string> keys = exchange.openAccounts(accounts);
    const std::vector<Shot> drags =
        dragShots(exchange.openMarket(kBetIndicators) + "/bets", keys, nlohmann::json::object());
    add("drags, SQLite", exchange.measure(drags, kBetConnections, seconds).perSecond, 4);
    add("drags, news and sales, 10 resolved, SQLite",
        exchange
            .measure(mixedShots(exchange, keys, R"({"minCash":-1000})"), kBetConnections, seconds)
            .perSecond,
        2);
    // A sale that would have to pay in more is then refused, which counts as an answer.
    const LoadResult strict =
        Load(exchange.url(), mixedShots(exchange, keys, "{}"), kBetConnections, seconds).finish();
    const double answers = strict.perSecond + strict.refused / seconds;
    add("the same with the default minCash", answers, std::nullopt);
    report.add({"its sales that were refused",
                100.0 * kRequestsPerSale * strict.refused / seconds / answers, "%"});
  }
  add("drags, PostgreSQL, one server", postgresRate(postgres.newDatabase(), 1, accounts, seconds),
      1);
  add("drags, PostgreSQL, three servers",
      postgresRate(postgres.newDatabase(), 3, accounts, seconds), 1);
}

const Suite kThroughputSuite("throughput", "Durable bets a second on one market of 51 questions",
                             measureThroughput);

}  // namespace
}  // namespace lavex::bench
