#include "api/files/market_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "api/files/indicator_rows.h"
#include "api/files/market_settings.h"
#include "api/files/text.h"
#include "engine/model/limits.h"

namespace lavex::files {
namespace {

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

void setFactors(const std::vector<std::string>& names, MarketSettings& settings) {
  if (settings.labelRow) settings.labelRow->refuse("does not go with several latents; use #factor");
  FactorTerms& terms = settings.factors;
  terms.factors.resize(names.size());
  if (!terms.correlations.empty()) terms.correlations.resize(names.size() * (names.size() - 1) / 2);
  settings.factorLabels.resize(names.size());
  for (std::size_t d = 0; d < names.size(); ++d) settings.factorLabels[d].name = names[d];
  settings.market.latent = terms;
  settings.market.text.latents = settings.factorLabels;
}

void setScenarios(const std::vector<std::string>& names, MarketSettings& settings) {
  std::vector<double>& weights = settings.scenarios.weights;
  if (!weights.empty() && weights.size() < names.size()) {
    refuseFile(fmt::format("the scenario {} has a column but no #scenario row with its weight",
                           inQuotes(names[weights.size()])));
  }
  weights.resize(names.size(), 1 / static_cast<double>(names.size()));
  settings.market.latent = ScenarioTerms{names, weights};
}

// The market without its indicators. The columns may name more scenarios or factors than the rows
// above them do.
CreateMarket marketWithLatent(const IndicatorRows& rows, MarketSettings settings) {
  const bool hasScenarios = !rows.scenarios().empty();
  const bool hasFactors = !rows.factors().empty();
  if (hasScenarios && hasFactors) refuseFile("a market has scenarios or factors, not both");
  if ((hasScenarios || hasFactors) && settings.continuousRow) {
    settings.continuousRow->refuse("does not go with scenarios or several latents");
  }
  settings.market.latent = settings.continuous;
  if (settings.labelRow) settings.market.text.latents = {settings.labels};
  if (hasFactors) setFactors(rows.factors(), settings);
  if (hasScenarios) setScenarios(rows.scenarios(), settings);
  return std::move(settings.market);
}

MarketFile marketIn(Table& table, double clip) {
  const MarketSettings settings = readMarketSettings(table);
  std::vector<std::string> factors;
  factors.reserve(settings.factorLabels.size());
  for (const LatentLabels& labels : settings.factorLabels) factors.push_back(labels.name);
  const IndicatorRows rows(table, settings.scenarios.names, factors, clip);
  MarketFile file{.market = marketWithLatent(rows, settings),
                  .ignoredColumns = rows.ignoredColumns(),
                  .hasWeights = !settings.scenarios.weights.empty()};
  requireQuestionCount(table.rows());

  std::map<std::string, std::size_t> linesByTitle;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    auto [indicator, source] = rows.read(row);
    const std::string& title = indicator.terms.title;
    const auto [first, isNew] = linesByTitle.emplace(labelKey(title), source.line);
    if (!isNew && !title.empty()) {
      refuseFile(fmt::format("line {}: title {} is on line {} already", source.line,
                             inQuotes(title), first->second));
    }
    file.market.indicators.push_back(std::move(indicator));
    file.rows.push_back(std::move(source));
  }
  file.notes = table.notes().sentences();
  return file;
}

// A probability may stand in brackets or after a dash, and be worded as in "about 60% chance".
std::optional<double> numberIn(std::string_view tail) {
  for (const std::string_view dash : {"- ", "– ", "— "}) {
    if (tail.starts_with(dash)) tail.remove_prefix(dash.size());
  }
  if ((tail.starts_with('(') && tail.ends_with(')')) ||
      (tail.starts_with('[') && tail.ends_with(']'))) {
    tail = tail.substr(1, tail.size() - 2);
  }
  for (const std::string_view word : {"~", "about "}) {
    if (tail.starts_with(word)) tail.remove_prefix(word.size());
  }
  for (const std::string_view word : {" chance", " likely"}) {
    if (tail.ends_with(word)) tail.remove_suffix(word.size());
  }
  return parseNumber(oneLine(tail)).value;
}

// "Will it rain? 62%", "Will it rain (62%)" and "Will it rain, 0.62" have a probability. "Will GDP
// grow 3%" has none.
IndicatorDraft indicatorInLine(const Cell& line) {
  constexpr std::string_view kCuts = ",;:?\t([";
  for (std::size_t cut = line.raw.find_first_of(kCuts); cut != std::string_view::npos;
       cut = line.raw.find_first_of(kCuts, cut + 1)) {
    constexpr std::size_t kProbabilityLengthMax = 32;
    if (line.raw.size() - cut > kProbabilityLengthMax) continue;
    const bool opensBracket = line.raw[cut] == '(' || line.raw[cut] == '[';
    const std::optional<double> number =
        numberIn(oneLine(line.raw.substr(opensBracket ? cut : cut + 1)));
    if (!number || *number <= 0 || *number >= 1) continue;
    Cell title = line;
    title.raw = line.raw.substr(0, line.raw[cut] == '?' ? cut + 1 : cut);
    return {.terms = {.title = title.text()}, .forecast = {.overall = *number}};
  }
  return {.terms = {.title = line.text()}, .forecast = {.overall = 0.5}};
}

MarketFile marketInLines(std::string_view bytes) {
  std::istringstream lines(decode(bytes, "UTF-8"));
  MarketFile file;
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line) && file.rows.size() <= kIndicatorsMax;) {
    ++number;
    if (oneLine(line).empty()) continue;
    file.market.indicators.push_back(indicatorInLine({line, number, "title"}));
    file.rows.push_back({number});
  }
  requireQuestionCount(file.rows.size());
  return file;
}

}  // namespace

MarketFile parseMarketFile(std::string_view bytes, TableOptions options, double clip) {
  requireMarketFileSize(bytes);
  options.columns = marketColumnNames();
  options.bytesMax = kMarketFileBytesMax;
  Table table(bytes, options);
  return marketIn(table, clip);
}

MarketFile parseUpload(std::string_view bytes) {
  requireMarketFileSize(bytes);
  if (!Table::hasHeader(
          bytes, {.columns = {"title", "question", "questionId", "probability", "manifold"}})) {
    return marketInLines(bytes);
  }
  Table table(bytes, {.columns = marketColumnNames(), .bytesMax = kMarketFileBytesMax});
  if (table.find({"manifold"})) {
    refuseFile(
        "only `lavex market create` reads the column manifold; add such questions by their "
        "address");
  }
  return marketIn(table, 0);
}

}  // namespace lavex::files
