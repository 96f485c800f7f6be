#include "api/files/market_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "api/files/indicator_rows.h"
#include "api/files/market_settings.h"
#include "api/files/text.h"
#include "engine/model/limits.h"

namespace lavex::files {
namespace {

using nlohmann::json;

void requireQuestionCount(std::size_t count) {
  if (count == 0) refuseFile("the file has no questions");
  if (count > kIndicatorsMax) {
    refuseFile(fmt::format("the file has more than the limit of {} questions", kIndicatorsMax));
  }
}

void requireMarketFileSize(std::string_view bytes) {
  if (bytes.size() > kMarketFileBytesMax) {
    refuseFile(fmt::format("a market file may have at most {} MiB", kMarketFileBytesMax >> 20));
  }
}

// Adds the scenarios or factors that only the columns name.
void completeLatent(const IndicatorRows& rows, json& market) {
  if (!rows.scenarios().empty() && !rows.factors().empty()) {
    refuseFile("a market has scenarios or factors, not both");
  }
  if (!rows.factors().empty()) {
    market["latent"]["kind"] = "factors";
    json& factors = market["latent"]["factors"];
    while (factors.size() < rows.factors().size()) {
      factors.push_back({{"name", rows.factors()[factors.size()]}});
    }
    if (market["latent"].contains("correlations")) {
      json& correlations = market["latent"]["correlations"];
      for (std::size_t pair = 0; pair < factors.size() * (factors.size() - 1) / 2; ++pair) {
        if (correlations[pair].is_null()) correlations[pair] = 0;
      }
    }
  }
  if (rows.scenarios().empty()) return;
  market["latent"]["kind"] = "classes";
  json& classes = market["latent"]["classes"];
  if (!classes.empty() && classes.size() < rows.scenarios().size()) {
    refuseFile(fmt::format("the scenario {} has a column but no #scenario row with its weight",
                           inQuotes(rows.scenarios()[classes.size()])));
  }
  const double equalWeight = 1 / static_cast<double>(rows.scenarios().size());
  while (classes.size() < rows.scenarios().size()) {
    classes.push_back({{"name", rows.scenarios()[classes.size()]}, {"weight", equalWeight}});
  }
}

MarketFile marketIn(const Table& table) {
  json market = readMarketSettings(table);
  const IndicatorRows rows(table, market.value("latent", json::object()));
  const bool hasWeights = market.contains("/latent/classes"_json_pointer);
  completeLatent(rows, market);
  requireQuestionCount(table.rows());

  MarketFile file{.ignoredColumns = rows.ignoredColumns(), .hasWeights = hasWeights};
  std::map<std::string, std::size_t> linesByTitle;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    json indicator = rows.read(row);
    const std::string title = indicator.value("title", "");
    const auto [first, isNew] = linesByTitle.emplace(labelKey(title), table.line(row));
    if (!isNew && !title.empty()) {
      refuseFile(fmt::format("line {}: title {} is on line {} already", table.line(row),
                             inQuotes(title), first->second));
    }
    market["indicators"].push_back(std::move(indicator));
    file.lines.push_back(table.line(row));
  }
  file.json = market.dump();
  return file;
}

// "Will it rain? 62%" and "Will it rain, 0.62" have a probability. "Will GDP grow 3%" has none.
json indicatorInLine(const Cell& line) {
  for (std::size_t cut = line.raw.find_first_of(",;?\t"); cut != std::string_view::npos;
       cut = line.raw.find_first_of(",;?\t", cut + 1)) {
    constexpr std::size_t kProbabilityLengthMax = 32;
    if (line.raw.size() - cut > kProbabilityLengthMax) continue;
    const std::string tail = oneLine(line.raw.substr(cut + 1));
    const std::optional<double> number = parseNumber(tail).value;
    if (!number || *number <= 0 || *number >= 1) continue;
    Cell title = line;
    title.raw = line.raw.substr(0, line.raw[cut] == '?' ? cut + 1 : cut);
    return {{"title", title.text()}, {"probability", *number}};
  }
  return {{"title", line.text()}, {"probability", 0.5}};
}

json marketInLines(std::string_view bytes) {
  std::istringstream lines(decode(bytes, "UTF-8"));
  json indicators = json::array();
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line) && indicators.size() <= kIndicatorsMax;) {
    ++number;
    if (!oneLine(line).empty()) indicators.push_back(indicatorInLine({line, number, "title"}));
  }
  requireQuestionCount(indicators.size());
  return {{"indicators", indicators}};
}

std::string readingOf(const json& market, const std::vector<std::string>& ignoredColumns) {
  return json{{"market", market}, {"ignoredColumns", ignoredColumns}}.dump();
}

}  // namespace

MarketFile parseMarketFile(std::string_view bytes, TableOptions options) {
  requireMarketFileSize(bytes);
  options.columns = marketColumnNames();
  return marketIn(Table(bytes, options));
}

std::string readMarketFile(std::string_view bytes) {
  requireMarketFileSize(bytes);
  if (!Table::hasHeader(
          bytes, {.columns = {"title", "question", "questionId", "probability", "manifold"}})) {
    return readingOf(marketInLines(bytes), {});
  }
  const Table table(bytes, {.columns = marketColumnNames()});
  if (table.find({"manifold"})) {
    refuseFile(
        "only `lavex market create` reads the column manifold; add such questions by their "
        "address");
  }
  const MarketFile file = marketIn(table);
  return readingOf(json::parse(file.json), file.ignoredColumns);
}

}  // namespace lavex::files
