#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "tools/bench/bench.h"
#include "tools/bench/live_exchange.h"

// What one user's heavy requests do to another's, on a server with its rate limits on.
namespace lavex::bench {
namespace {

using nlohmann::json;

// An ordinary user, who stays well within the limit on requests.
class Bystander {
 public:
  static constexpr std::array kActions{"a bet", "position, history or leaderboard",
                                       "opening a market"};
  // Sorted, for each action.
  using Times = std::array<std::vector<double>, kActions.size()>;

  Bystander(LiveExchange& exchange, const std::string& key)
      : client_(exchange.clientWith(key)),
        market_(exchange.openMarket(51)),
        held_(exchange.openMarket(51)) {
    client_.post(held_ + "/bets", drag(0.2));
  }

  Times act(double seconds) {
    using Clock = std::chrono::steady_clock;
    const std::array reads{held_ + "/position", held_ + "/history", std::string("/v1/leaderboard")};
    const json opening = {{"title", "Small"}, {"liquidity", 1}, {"indicators", evenIndicators(4)}};
    const auto end = Clock::now() + std::chrono::duration<double>(seconds);
    Times times;
    for (std::size_t round = 0; round == 0 || Clock::now() < end; ++round) {
      const json bet = drag(++bets_ % 2 == 0 ? 0.1 : -0.1);
      times[0].push_back(secondsOf([&] { client_.post(market_ + "/bets", bet); }));
      times[1].push_back(secondsOf([&] { client_.get(reads[round % reads.size()]); }));
      if (round % 4 == 0)
        times[2].push_back(secondsOf([&] { client_.post("/v1/markets", opening); }));
      std::this_thread::sleep_for(std::chrono::milliseconds(15));
    }
    for (std::vector<double>& sample : times) std::ranges::sort(sample);
    return times;
  }

  static json drag(double mean) {
    return {{"move", {{"kind", "latent"}, {"mean", mean}, {"sd", 1}}}};
  }

 private:
  JsonClient client_;
  std::string market_;
  std::string held_;
  int bets_ = 0;
};

// Requests that are sent again and again, on so many connections.
struct Burden {
  std::string name;
  std::vector<Shot> shots;
  int connections = 0;
  // Whether all the connections are closed after a second.
  bool hangsUp = false;
};

json questionsWith(std::size_t count, const std::function<json(std::size_t)>& loading) {
  json questions = evenIndicators(count);
  for (std::size_t i = 0; i < count; ++i) {
    questions[i].erase("loading");
    questions[i].update(loading(i));
  }
  return questions;
}

// Makes the markets and positions that the burdens need. Each burden has an account of its own.
class Burdens {
 public:
  Burdens(LiveExchange& exchange, bool quick) : exchange_(exchange), quick_(quick) {}

  std::array<Burden, 2> ofLargePortfolio() {
    const std::string key = newKey();
    JsonClient trader = exchange_.clientWith(key);
    for (std::size_t market = 0; market < sized(50); ++market) {
      const std::string path = open(key, evenIndicators(20));
      for (std::size_t bet = 0; bet < sized(20); ++bet)
        trader.post(path, Bystander::drag(0.05 * (bet * 7 % 11 + 1)));
    }
    const std::string profile =
        fmt::format("/v1/accounts/{}/profile", trader.get("/v1/me").at("id").get<std::string>());
    return {Burden{"40 anonymous loads of a large profile, hung up",
                   {{profile, "", "", "X-Forwarded-For: 192.0.2.1"}},
                   40,
                   true},
            Burden{"8 loads of a large portfolio", {{"/v1/me/positions", "", key}}, 8}};
  }

  Burden ofStateBets() {
    const std::string key = newKey();
    Burden burden{"12 budgeted state bets on 2,000 questions", {}, 12};
    for (std::size_t market = 0; market < sized(12); ++market) {
      burden.shots.push_back(
          {open(key, evenIndicators(sized(2000))), stateBet(sized(2000), false).dump(), key});
    }
    return burden;
  }

  Burden ofFactorDrags() {
    const json questions = questionsWith(sized(30) + 9, [](std::size_t i) {
      std::vector<double> loadings(3, 0.1);
      loadings[i % 3] = 0.7;
      return json{{"loadings", loadings}};
    });
    const json latent = json::parse(
        R"({"kind": "factors", "factors": [{"name": "x"}, {"name": "y"}, {"name": "z"}]})");
    const std::vector<std::string> keys = exchange_.openAccounts(sized(32));
    std::vector<std::string> paths;
    while (paths.size() < keys.size()) paths.push_back(open(keys[paths.size()], questions, latent));
    Burden burden{"drags on 32 three-factor markets", {}, 32};
    for (const double mean : {0.2, -0.1, 0.1, -0.2}) {
      for (std::size_t i = 0; i < keys.size(); ++i)
        burden.shots.push_back({paths[i], Bystander::drag(mean).dump(), keys[i]});
    }
    return burden;
  }

  Burden ofBudgetedQuotes() {
    const std::string key = newKey();
    const json steep =
        questionsWith(sized(200), [](std::size_t) { return json{{"loading", 0.99}}; });
    json drag = Bystander::drag(1);
    drag.update({{"budget", 0.001}, {"dryRun", true}});
    return {"budgeted quotes on 2,000 questions, and on 200 steep ones",
            {{open(key, evenIndicators(sized(2000))), stateBet(sized(2000), true).dump(), key},
             {open(key, steep), drag.dump(), key}},
            8};
  }

  Burden ofLongCriteria() {
    const json question = {{"title", "Long"}, {"criteria", std::string(20'000, 'x')}};
    return {"new questions with long criteria", {{"/v1/questions", question.dump(), newKey()}}, 4};
  }

 private:
  std::size_t sized(std::size_t full) const { return quick_ ? full / 50 + 3 : full; }
  std::string newKey() { return exchange_.openAccounts(1).front(); }

  // Opens a market as this account, and returns the path of its bets.
  std::string open(const std::string& key, const json& questions, const json& latent = nullptr) {
    const json terms = {
        {"title", "Benchmark"}, {"liquidity", 0.1}, {"indicators", questions}, {"latent", latent}};
    const json market = exchange_.clientWith(key).post("/v1/markets", terms);
    return client::marketPath(market.at("id").get<std::string>()) + "/bets";
  }

  static json stateBet(std::size_t questions, bool dryRun) {
    json revisions = json::array();
    for (std::size_t i = 0; i < questions; ++i)
      revisions.push_back({{"index", i}, {"probability", 0.4}, {"loading", 0.7}});
    return {{"move", {{"kind", "state"}, {"indicators", revisions}}},
            {"budget", 0.05},
            {"dryRun", dryRun}};
  }

  LiveExchange& exchange_;
  bool quick_;
};

double peakMegabytesOf(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

void resetPeakMemory(pid_t process) {
  std::ofstream(fmt::format("/proc/{}/clear_refs", process)) << 5;
}

double quantileOf(const std::vector<double>& sorted, double share) {
  return sorted[static_cast<std::size_t>(share * (sorted.size() - 1))];
}

void measureBystander(Report& report) {
  if (!findProgram("wrk")) return report.skip("all", "wrk is absent");
  // The proxy lets anonymous requests come from another address than the bystander's.
  LiveExchange exchange({}, {"--trusted-proxy", "127.0.0.1"});
  Burdens maker(exchange, report.quick());
  const auto [profiles, portfolios] = maker.ofLargePortfolio();
  const std::array burdens{profiles,
                           portfolios,
                           maker.ofStateBets(),
                           maker.ofFactorDrags(),
                           maker.ofBudgetedQuotes(),
                           maker.ofLongCriteria()};
  Bystander bystander(exchange, exchange.openAccounts(1).front());
  const int seconds = report.quick() ? 1 : 10;
  const Bystander::Times quiet = bystander.act(report.quick() ? 0 : seconds);

  for (const Burden& burden : burdens) {
    // This keeps a caller within the limit on requests, so that it is their work that counts.
    const int pauseMs = 6 * burden.connections;
    resetPeakMemory(exchange.processId());
    Load load(exchange.url(), burden.shots, burden.connections, burden.hangsUp ? 1 : seconds,
              pauseMs);
    const Bystander::Times loaded = bystander.act(report.quick() ? 0 : seconds);
    const LoadResult result = load.finish();
    report.add({burden.name, result.perSecond, "/s"});
    report.add({"  refused", result.refused, "requests"});
    for (std::size_t action = 0; action < quiet.size(); ++action) {
      for (const double share : {0.5, 0.99}) {
        report.add({.name = fmt::format("  {}: {}", Bystander::kActions[action],
                                        share == 0.5 ? "median" : "99th percentile"),
                    .value = quantileOf(loaded[action], share),
                    .baselineName = "when quiet",
                    .baseline = quantileOf(quiet[action], share),
                    .atMost = 5});
      }
    }
    report.add({.name = "  the server's peak memory",
                .value = peakMegabytesOf(exchange.processId()),
                .unit = "MB",
                .atMost = 512});
  }
}

const Suite kBystanderSuite("bystander",
                            "One user's times under others' heavy requests, with rate limits on",
                            measureBystander);

}  // namespace
}  // namespace lavex::bench
