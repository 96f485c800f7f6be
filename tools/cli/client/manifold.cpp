#include "tools/cli/client/manifold.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/files/text.h"
#include "engine/core/refusal.h"

namespace lavex::client {
namespace {

// A market file can name any path, so nothing but a Manifold market is sent on.
std::string savedManifoldMarket(const std::string& path) {
  std::string text = files::decode(files::readBytes(path), "UTF-8");
  if (text.find("\"outcomeType\"") == std::string::npos) {
    files::refuseFile(path + " is not a Manifold market's JSON");
  }
  return text;
}

}  // namespace

nlohmann::json manifoldIndicator(const std::string& market, const std::string& answer,
                                 Client& api) {
  nlohmann::json request = {{"market", market}};
  if (files::labelKey(market).ends_with(".json"))
    request = {{"saved", savedManifoldMarket(market)}};
  if (!answer.empty()) request["answer"] = answer;
  const nlohmann::json offers = api.post("/v1/manifold/indicators", request).at("items");

  // The key of a market's own question is "manifold:ID", and an answer's has a third part.
  const std::string key = offers.at(0).at("source").at("key");
  if (offers.size() > 1 && std::ranges::count(key, ':') > 1) {
    files::refuseFile(fmt::format("{} has {} answers; name the answer to mirror",
                                  files::inQuotes(market), offers.size()));
  }
  return offers[0];
}

void mirrorManifoldRows(nlohmann::json& indicators, Client& api) {
  for (std::size_t index = 0; index < indicators.size(); ++index) {
    nlohmann::json& indicator = indicators[index];
    if (!indicator.contains("manifold")) continue;
    const nlohmann::json source = indicator["manifold"];
    indicator.erase("manifold");
    try {
      indicator.update(manifoldIndicator(source.at("market"), source.value("answer", ""), api));
    } catch (const Refusal& refusal) {
      throw Refusal(refusal.fault(), refusal.code(), refusal.what(),
                    fmt::format("indicators[{}]", index));
    }
  }
}

}  // namespace lavex::client
