#include "tools/cli/client/market_source.h"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "api/files/indicator_index.h"
#include "api/files/text.h"

namespace lavex::client {

cli::Flags withTableFlags(cli::Flags own, files::TableOptions& options) {
  own.push_back({"--encoding", &options.encoding, "The file's encoding, such as windows-1252"});
  own.push_back({.name = "--dates",
                 .target = &options.dates,
                 .help = "How to read 01/02/2030, where the file's other dates do not tell",
                 .choices = {"dmy", "mdy"}});
  return own;
}

MarketSource::MarketSource(const std::string& path, const files::TableOptions& options)
    : file_(files::parseMarketFile(files::readBytes(path), options)) {
  for (const std::string& name : file_.ignoredColumns) {
    fmt::print(stderr, "lavex: ignoring the column {}\n", files::inQuotes(name));
  }
}

nlohmann::json MarketSource::market() const { return nlohmann::json::parse(file_.json); }

nlohmann::json MarketSource::indicatorsFor(const nlohmann::json& running) const {
  const auto namesIn = [](const nlohmann::json& market) {
    std::string names;
    for (const char* list : {"/latent/classes", "/latent/factors"}) {
      for (const auto& entry :
           market.value(nlohmann::json::json_pointer(list), nlohmann::json::array())) {
        names.append(names.empty() ? "" : ", ").append(files::labelKey(entry.value("name", "")));
      }
    }
    return names;
  };
  const nlohmann::json own = market();
  if (!namesIn(own).empty() && namesIn(own) != namesIn(running)) {
    files::refuseFile(
        fmt::format("the file has columns for ({}), but the market has ({}), in that order",
                    namesIn(own), namesIn(running)));
  }
  return own.at("indicators");
}

nlohmann::json MarketSource::stateMoveFor(const nlohmann::json& running) const {
  const files::IndicatorIndex index(running);
  const nlohmann::json indicators = indicatorsFor(running);
  nlohmann::json revisions = nlohmann::json::array();
  for (std::size_t row = 0; row < indicators.size(); ++row) {
    const bool byId = indicators[row].contains("questionId");
    const char* field = byId ? "questionId" : "title";
    if (!indicators[row].contains(field)) files::Cell{{}, line(row), field}.refuse("");
    const std::string question = indicators[row].at(field);
    const nlohmann::json& indicator = index.at({question, line(row), field}, byId);
    if (indicator.at("status") != "open") continue;
    nlohmann::json& revision = revisions.emplace_back();
    revision["questionId"] = indicator.at("questionId");
    for (const char* part :
         {"probability", "probabilities", "range", "ranges", "loading", "loadings"}) {
      if (indicators[row].contains(part)) revision[part] = indicators[row][part];
    }
  }
  nlohmann::json move = {{"kind", "state"}, {"indicators", revisions}};
  if (!file_.hasWeights) return move;
  const nlohmann::json scenarios = market().at("latent").at("classes");
  for (const nlohmann::json& scenario : scenarios) move["weights"].push_back(scenario.at("weight"));
  return move;
}

Refusal MarketSource::located(const Refusal& refusal) const {
  constexpr std::string_view kList = "indicators[";
  const std::string& field = refusal.field();
  const std::size_t at = field.find(kList);
  if (at == std::string::npos) return refusal;
  std::size_t index = 0;
  std::from_chars(&field[at + kList.size()], field.data() + field.size(), index);
  return {refusal.fault(), refusal.code(), fmt::format("line {}: {}", line(index), refusal.what())};
}

const nlohmann::json& findIndicator(const nlohmann::json& market, const std::string& question) {
  const std::string wanted = files::labelKey(question);
  std::vector<const nlohmann::json*> exact;
  std::vector<const nlohmann::json*> partial;
  for (const nlohmann::json& indicator : market.at("indicators")) {
    if (indicator.at("questionId") == question) return indicator;
    const std::string title = files::labelKey(indicator.value("title", ""));
    if (title == wanted) exact.push_back(&indicator);
    if (title.find(wanted) != std::string::npos) partial.push_back(&indicator);
  }
  const auto& found = exact.empty() ? partial : exact;
  if (found.size() == 1) return *found[0];
  throw Refusal(Fault::notFound, "notFound",
                fmt::format("{} matches {} of the market's questions; `lavex market show {}` lists "
                            "their ids",
                            files::inQuotes(question), found.size(), market.value("id", "")));
}

}  // namespace lavex::client
