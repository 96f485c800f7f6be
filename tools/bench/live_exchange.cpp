#include "tools/bench/live_exchange.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "tools/bench/workload/random_markets.h"

namespace lavex::bench {
namespace {

constexpr std::string_view kWrkScript = R"lua(
local requests, turn = {}, 0
function init(arguments)
  local pause = tonumber(arguments[2])
  if pause > 0 then delay = function() return pause end end
  for line in io.lines(arguments[1]) do
    local path, body, key, header = line:match("(.*)\t(.*)\t(.*)\t(.*)")
    local headers = {}
    if key ~= "" then headers.Authorization = "Key " .. key end
    for name, value in header:gmatch("(.*): (.*)") do headers[name] = value end
    table.insert(requests, body == "" and wrk.format("GET", path, headers) or wrk.format("POST", path, headers, body))
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(summary, latency)
  local errors = summary.errors
  print(string.format("[%d, %d, %d, %d, %d]", summary.requests, summary.duration, latency:percentile(50),
    latency:percentile(99), errors.status + errors.connect + errors.read + errors.write + errors.timeout))
end
)lua";

std::string shotLines(const std::vector<Shot>& shots) {
  std::string lines;
  for (const Shot& shot : shots) {
    lines += fmt::format("{}\t{}\t{}\t{}\n", shot.path, shot.body, shot.apiKey, shot.header);
  }
  return lines;
}

}  // namespace

Load::Load(const std::string& url, const std::vector<Shot>& shots, int connections, int seconds,
           int pauseMs)
    : wrk_({findProgram("wrk").value(), "-t1", fmt::format("-c{}", connections),
            fmt::format("-d{}s", seconds), "--timeout", "60s", "-s",
            folder_.write("shots.lua", kWrkScript), url, "--",
            folder_.write("shots.tsv", shotLines(shots)), std::to_string(pauseMs)}) {}

LoadResult Load::finish() {
  const std::string output = wrk_.finish();
  const auto [requests, micros, median, p99, refused] =
      nlohmann::json::parse(output.substr(output.rfind('['))).get<std::array<double, 5>>();
  return {(requests - refused) / (1e-6 * micros), 1e-6 * median, 1e-6 * p99, refused};
}

nlohmann::json JsonClient::get(const std::string& path) {
  return nlohmann::json::parse(client_.get(path).text());
}

nlohmann::json JsonClient::post(const std::string& path, const nlohmann::json& body) {
  return nlohmann::json::parse(client_.call("POST", path, body.dump()).text());
}

LiveExchange::LiveExchange(std::string database, const std::vector<std::string>& flags) {
  if (database.empty()) database = folder_.pathOf("lavex.db");
  const auto made = nlohmann::json::parse(
      Process({lavexProgram(), "admin", "admin", "--db", database, "--create", "--json"}).finish());
  std::vector<std::string> command{lavexProgram(), "serve",   "--db",    database, "--port", "0",
                                   "--grant",      "1000000", "--grace", "0",      "--quiet"};
  command.insert(command.end(), flags.begin(), flags.end());
  server_ = std::make_unique<Process>(command);
  const std::string line = server_->readLine().value();
  url_ = line.substr(line.find("http://"));
  admin_ = std::make_unique<JsonClient>(clientWith(made.at("apiKey")));
}

JsonClient LiveExchange::clientWith(const std::string& apiKey) const {
  return JsonClient({url_, apiKey});
}

std::string LiveExchange::openMarket(std::size_t indicators, const std::string& tournament) {
  nlohmann::json terms = {{"title", "Benchmark"},
                          {"liquidity", 5.0 / indicators},
                          {"indicators", evenIndicators(indicators)}};
  if (!tournament.empty()) terms["tournamentId"] = tournament;
  return client::marketPath(admin_->post("/v1/markets", terms).at("id").get<std::string>());
}

std::vector<std::string> LiveExchange::openAccounts(std::size_t count) {
  // A platform's users have no password to hash.
  const std::string name = fmt::format("platform{}", platforms_++);
  const std::string id =
      admin_->post("/v1/accounts", {{"name", name}, {"password", "not a secret"}}).at("id");
  JsonClient platform = clientWith(
      admin_->post("/v1/accounts/" + id + "/service-keys", nlohmann::json::object()).at("apiKey"));
  std::vector<std::string> keys;
  while (keys.size() < count) {
    keys.push_back(
        platform.post("/v1/accounts", {{"name", fmt::format("{} {}", name, keys.size())}})
            .at("apiKey"));
  }
  return keys;
}

LoadResult LiveExchange::measure(const std::vector<Shot>& shots, int connections,
                                 int seconds) const {
  const LoadResult result = Load(url_, shots, connections, seconds).finish();
  if (result.refused > 0) {
    throw std::runtime_error(
        fmt::format("{} requests to {} failed", result.refused, shots.front().path));
  }
  return result;
}

double LiveExchange::worstP99While(const std::vector<Shot>& shots,
                                   const std::function<void()>& work) const {
  double worst = 0;
  std::jthread trading([&](const std::stop_token& stop) {
    do {
      worst = std::max(worst, Load(url_, shots, 4, 1).finish().p99Seconds);
    } while (!stop.stop_requested());
  });
  work();
  trading = {};
  return worst;
}

void LiveExchange::awaitStatus(const std::string& marketPath, const std::string& status) {
  while (admin_->get(marketPath).at("status") != status) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

nlohmann::json evenIndicators(std::size_t count) {
  nlohmann::json indicators = nlohmann::json::array();
  for (const IndicatorTerms& terms : workload::evenTerms(count).indicators) {
    indicators.push_back({{"title", fmt::format("Q{}", indicators.size())},
                          {"probability", std::get<double>(*terms.forecast.overall)},
                          {"loading", terms.forecast.loadings.front()}});
  }
  return indicators;
}

std::vector<Shot> dragShots(const std::string& path, const std::vector<std::string>& apiKeys,
                            const nlohmann::json& more) {
  workload::Random random(1);
  std::vector<Shot> shots;
  for (const std::string& apiKey : apiKeys) {
    nlohmann::json body = more;
    body["move"] = {
        {"kind", "latent"}, {"mean", random.uniform(-0.3, 0.3)}, {"sd", random.uniform(0.9, 1.1)}};
    shots.push_back({path, body.dump(), apiKey});
  }
  return shots;
}

}  // namespace lavex::bench
