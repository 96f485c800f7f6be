#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"
#include "tools/bench/mixed_markets.h"
#include "tools/bench/postgres.h"
#include "tools/bench/workload/random_markets.h"

// Durable bets a second over HTTP, beside pgbench.
namespace lavex::bench {
namespace {

constexpr std::size_t kBetIndicators = 51;
constexpr int kBetConnections = 64;
constexpr std::size_t kResolvedInMix = 10;
// Each account's trades, over and over: drags, purchases up to a price (`news`), purchases for an
// amount (`buy`), and sales. Three in four trade shares, and one in ten is a sale.
constexpr std::string_view kTradeCycle = "dnbndbsndbnbdnbsdnbn";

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

// Of a new market. They are spread over the range of prices, and each ends as the market expects.
void resolveSome(LiveExchange& exchange, const std::string& path, std::size_t count) {
  const nlohmann::json indicators = exchange.admin().get(path).at("indicators");
  for (std::size_t resolved = 0; resolved < count; ++resolved) {
    const nlohmann::json& indicator = indicators.at(5 * resolved);
    exchange.admin().post(
        fmt::format("/v1/questions/{}/resolve", indicator.value("questionId", "")),
        {{"outcome", indicator.at("probability") < 0.5 ? "NO" : "YES"}});
  }
}

// A sale is of the question bought just before, or with `sellsAll` of the whole position. Neither
// gives a `minCash`.
std::vector<Shot> mixedShots(LiveExchange& exchange, const std::vector<std::string>& keys,
                             std::size_t resolved, bool sellsAll = false) {
  const std::string path = exchange.openMarket(kBetIndicators);
  resolveSome(exchange, path, resolved);
  const nlohmann::json market = exchange.admin().get(path);
  const double mean = market.at("latent").at("mean");
  const double sd = market.at("latent").at("sd");
  const double liquidity = market.at("liquidity");
  std::vector<nlohmann::json> open;
  std::ranges::copy_if(
      market.at("indicators"), std::back_inserter(open),
      [](const nlohmann::json& indicator) { return indicator.at("status") == "open"; });

  workload::Random random(1);
  const auto moveOn = [&](char kind, const nlohmann::json& indicator) -> nlohmann::json {
    const double price = indicator.at("probability");
    if (kind == 'd') {
      return {{"kind", "latent"},
              {"mean", mean + sd * random.uniform(-0.3, 0.3)},
              {"sd", sd * random.uniform(0.9, 1.1)}};
    }
    if (kind == 'n') {
      return {{"kind", "news"},
              {"questionId", indicator.at("questionId")},
              {"probability", std::get<double>(workload::nudged(random, price, 0.3))}};
    }
    // Either side moves the log-odds by about 0.1, so the prices stay near their opening.
    const bool yes = random.chance(0.5);
    return {{"kind", "buy"},
            {"questionId", indicator.at("questionId")},
            {"answer", yes ? "YES" : "NO"},
            {"amount", Money::roundedUp(0.1 * liquidity * (yes ? price : 1 - price)).credits()}};
  };
  std::vector<Shot> shots(kTradeCycle.size() * keys.size());
  for (std::size_t account = 0; account < keys.size(); ++account) {
    const nlohmann::json* indicator = nullptr;
    // Each turn has its own question, or a purchase could cancel another and leave none to sell.
    const std::size_t first = random.below(open.size());
    for (std::size_t turn = 0; turn < kTradeCycle.size(); ++turn) {
      const bool sells = kTradeCycle[turn] == 's';
      nlohmann::json body = nlohmann::json::object();
      if (!sells) {
        indicator = &open[(first + turn) % open.size()];
        body["move"] = moveOn(kTradeCycle[turn], *indicator);
      } else if (!sellsAll) {
        body["questionId"] = indicator->at("questionId");
      }
      // The accounts start at different places in the cycle, so that the mix is even over time.
      const std::size_t round = (turn + account) % kTradeCycle.size();
      Shot& shot = shots[round * keys.size() + account];
      shot = {path + (sells ? "/sell" : "/bets"), body.dump(), keys[account]};
      // One that starts with a sale needs the purchase before it.
      if (round + 1 == kTradeCycle.size() && !sells) {
        JsonClient({exchange.url(), keys[account]}).post(shot.path, body);
      }
    }
  }
  return shots;
}

// Each market in turn gets the next trade of its cycle, from an account that changes with it.
std::vector<Shot> spreadShots(LiveExchange& exchange, const std::vector<std::string>& keys,
                              std::size_t count) {
  std::vector<Shot> shots(kTradeCycle.size() * count);
  inParallel(count, [&](std::size_t number) {
    JsonClient creator = exchange.clientWith(keys[number % keys.size()]);
    const MixedMarket market = openMixedMarket(creator, number);
    workload::Random random(number);
    std::size_t account = 0;
    std::size_t question = 0;
    for (std::size_t turn = 0; turn < kTradeCycle.size(); ++turn) {
      const std::size_t round = (turn + number / 4) % kTradeCycle.size();
      Shot& shot = shots[round * count + number];
      if (kTradeCycle[turn] == 's') {
        shot = {market.path() + "/sell",
                fmt::format(R"({{"questionId":"{}"}})", market.questions[question]), keys[account]};
        continue;
      }
      account = (number + 7 * turn) % keys.size();
      question = random.below(kMixedYesNoCount);
      shot = {market.path() + "/bets",
              kTradeCycle[turn] == 'd' ? market.drag(random) : market.purchase(random, question),
              keys[account]};
      // A market that starts with a sale needs the purchase before it.
      if (round + 1 == kTradeCycle.size()) {
        exchange.clientWith(shot.apiKey).post(shot.path, nlohmann::json::parse(shot.body));
      }
    }
  });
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
  const std::size_t accounts = report.quick() ? 200 : 1000;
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
    const auto rate = [&](const std::vector<Shot>& shots) {
      return exchange.measure(shots, kBetConnections, seconds).perSecond;
    };
    add("shares, drags and sales, SQLite", rate(mixedShots(exchange, keys, 0)), 4);
    add("  with 10 questions resolved", rate(mixedShots(exchange, keys, kResolvedInMix)), 4);
    add("  where each sale is of a whole position", rate(mixedShots(exchange, keys, 0, true)), {});
    add("drags, SQLite", rate(drags), 10);
  }
  {
    LiveExchange exchange;
    const std::size_t markets = report.quick() ? 40 : 2000;
    const std::vector<Shot> shots = spreadShots(exchange, exchange.openAccounts(accounts), markets);
    add(fmt::format("spread over {} markets of all families, SQLite", markets),
        exchange.measure(shots, report.quick() ? 4 : kBetConnections, seconds).perSecond, 4);
  }
  {
    LiveExchange exchange(postgres.newDatabase());
    const std::vector<Shot> shots = mixedShots(exchange, exchange.openAccounts(accounts), 0);
    add("shares, drags and sales, PostgreSQL",
        exchange.measure(shots, kBetConnections, seconds).perSecond, 1);
  }
  add("drags, PostgreSQL, one server", postgresRate(postgres.newDatabase(), 1, accounts, seconds),
      1);
  add("drags, PostgreSQL, three servers",
      postgresRate(postgres.newDatabase(), 3, accounts, seconds), 1);
}

const Suite kThroughputSuite("throughput",
                             "Durable bets a second, on one market of 51 questions and on many",
                             measureThroughput);

}  // namespace
}  // namespace lavex::bench
