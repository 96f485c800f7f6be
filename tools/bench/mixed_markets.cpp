#include "tools/bench/mixed_markets.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <future>
#include <nlohmann/json.hpp>

namespace lavex::bench {

std::string MixedMarket::drag(workload::Random& random) const {
  if (!hasScenarios) {
    return fmt::format(R"({{"move":{{"kind":"latent","mean":{:.3f},"sd":{:.3f}}}}})",
                       random.uniform(-0.3, 0.3), random.uniform(0.9, 1.1));
  }
  const int percent = 25 + static_cast<int>(random.below(11));
  return fmt::format(R"({{"move":{{"kind":"weights","weights":[0.{},0.4,0.{}]}}}})", percent,
                     60 - percent);
}

std::string MixedMarket::purchase(workload::Random& random, std::size_t question) const {
  return fmt::format(
      R"({{"move":{{"kind":"buy","questionId":"{}","answer":"{}","amount":{:.2f}}}}})",
      questions.at(question), random.chance(0.5) ? "YES" : "NO", random.uniform(0.5, 2));
}

MixedMarket openMixedMarket(JsonClient& creator, std::size_t number) {
  const std::size_t kind = number % 4;
  const bool hasScenarios = kind == 2;
  const bool hasTwoLatents = kind == 3;
  std::vector<std::string> indicators;
  indicators.reserve(kMixedYesNoCount + 1);
  for (std::size_t i = 0; i < kMixedYesNoCount; ++i) {
    const double price = 0.3 + 0.05 * static_cast<double>(i);
    std::string forecast = fmt::format(R"("probability":{},"loading":0.6)", price);
    if (hasScenarios) {
      forecast = fmt::format(R"("probabilities":[{},{},{}])", price - 0.25, price, price + 0.25);
    } else if (hasTwoLatents) {
      forecast =
          fmt::format(R"("probability":{},"loadings":[{}])", price, i % 2 == 0 ? "0.6,0" : "0,0.6");
    }
    indicators.push_back(
        fmt::format(R"({{"title":"Sign {} of event {}?","criteria":"By the official report.",{}}})",
                    i, number, forecast));
  }
  if (kind == 1) {
    indicators.emplace_back(
        R"({"title":"How many?","answers":{"kind":"numeric","min":0,"max":100,"bins":10},)"
        R"("range":{"low":25,"median":45,"high":65},"loading":0.5})");
  }
  std::string_view latent = "{}";
  if (hasScenarios) {
    latent = R"({"kind":"classes","classes":[{"name":"Low","weight":0.3},)"
             R"({"name":"Middle","weight":0.4},{"name":"High","weight":0.3}]})";
  } else if (hasTwoLatents) {
    latent = R"({"kind":"factors","factors":[{"name":"Size"},{"name":"Speed"}]})";
  }
  const nlohmann::json opened = creator.post(
      "/v1/markets", nlohmann::json::parse(fmt::format(
                         R"({{"title":"Event {}","liquidity":50,"latent":{},"indicators":[{}]}})",
                         number, latent, fmt::join(indicators, ","))));
  MixedMarket market{opened.value("id", ""), hasScenarios};
  for (const nlohmann::json& indicator : opened.at("indicators")) {
    market.questions.push_back(indicator.value("questionId", ""));
  }
  return market;
}

void inParallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::array<std::future<void>, 8> threads;
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (std::size_t number = next++; number < count; number = next++) work(number);
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace lavex::bench
