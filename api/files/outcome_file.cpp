#include "api/files/outcome_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>

#include "api/files/indicator_index.h"
#include "api/files/indicator_rows.h"
#include "api/files/text.h"
#include "engine/model/settlement_price.h"

namespace lavex::files {
namespace {

using nlohmann::json;

TableOptions withMarketColumns(TableOptions options) {
  options.columns = marketColumnNames();
  return options;
}

// Words that put the outcome on one side of a value, as in "after 2031-07-11".
struct Comparison {
  std::string_view words;
  bool isAbove = false;
  bool includesValue = false;
};

// Each comes before any shorter one that it starts with.
constexpr auto kComparisons = std::to_array<Comparison>({{">=", true, true},
                                                         {"≥", true, true},
                                                         {"at least", true, true},
                                                         {">", true},
                                                         {"above", true},
                                                         {"over", true},
                                                         {"more than", true},
                                                         {"after", true},
                                                         {"later than", true},
                                                         {"not by", true},
                                                         {"<=", false, true},
                                                         {"≤", false, true},
                                                         {"at most", false, true},
                                                         {"<"},
                                                         {"below"},
                                                         {"under"},
                                                         {"less than"},
                                                         {"fewer than"},
                                                         {"before"},
                                                         {"earlier than"}});

// The tail of a number or date that the cell names, if it names no single value.
std::optional<std::string> tailIn(const Cell& cell, const json& answers) {
  const std::string key = labelKey(cell.raw);
  if (key == "above" || (key == "never" && answers.at("kind") == "date")) return "ABOVE";
  if (key == "below") return "BELOW";
  const auto* comparison = std::ranges::find_if(
      kComparisons, [&](const Comparison& one) { return key.starts_with(one.words); });
  if (comparison == kComparisons.end()) return std::nullopt;

  const std::string rest = oneLine(std::string_view(key).substr(comparison->words.size()));
  Cell bound = cell;
  bound.raw = rest;
  // A year stands for its first moment, which does not bound "at most 2031".
  const bool takesPeriod = comparison->isAbove || !comparison->includesValue;
  const double value =
      readValue(bound, answers, takesPeriod ? DatePrecision::period : DatePrecision::day);
  const double beyond = comparison->isAbove ? value - answers.at("max").get<double>()
                                            : answers.at("min").get<double>() - value;
  if (beyond < 0 || (beyond == 0 && comparison->includesValue)) {
    cell.refuse("could lie inside the question's range; give the value itself, ABOVE or BELOW");
  }
  return comparison->isAbove ? "ABOVE" : "BELOW";
}

// "62%", or a percentage for each answer with bars between them. They are rounded as the exchange
// rounds them, so that an outcome which it has already can be recognized.
json percentagesIn(const Cell& cell, const json& answers) {
  std::vector<double> shares;
  std::istringstream list{std::string(cell.raw)};
  for (std::string text; std::getline(list, text, '|');) {
    text = oneLine(text);
    Cell part = cell;
    part.raw = text;
    shares.push_back(part.probability());
  }
  const bool isYesNo = answers.at("kind") == "yesNo";
  std::size_t count = 1;
  if (answers.contains("levels")) count = answers["levels"].size();
  if (answers.contains("bins")) count = answers["bins"].get<std::size_t>() + 2;
  if (shares.size() != count) {
    cell.refuse(isYesNo ? "must be one percentage, that of YES"
                        : fmt::format("must have {} percentages, one for each answer", count));
  }
  if (isYesNo) shares = {1 - shares[0], shares[0]};
  if (std::abs(std::reduce(shares.begin(), shares.end()) - 1) > 0.005) {
    cell.refuse("must add up to 100%");
  }
  std::ranges::transform(settlementPriceOf(shares), shares.begin(),
                         [](double units) { return units / kPriceUnits; });
  return isYesNo ? json{{"probability", shares[1]}} : json{{"distribution", shares}};
}

}  // namespace

json readOutcome(const Cell& cell, const json& answers) {
  const std::string key = labelKey(cell.raw);
  const bool isLevel = std::ranges::any_of(
      answers.value("levels", json::array()),
      [&](const json& level) { return labelKey(level.get<std::string>()) == key; });
  if (!isLevel && (key == "na" || key == "n/a" || key == "cancelled" || key == "canceled"))
    return "NA";
  if (key.find('|') != std::string::npos || (answers.at("kind") == "yesNo" && key.ends_with('%'))) {
    return percentagesIn(cell, answers);
  }
  if (answers.contains("max")) {
    if (const auto tail = tailIn(cell, answers)) return *tail;
  }
  if (answers.at("kind") != "yesNo") return readValue(cell, answers, DatePrecision::day);
  const std::optional<bool> yes = parseYesNo(cell.raw);
  if (!yes) cell.refuse("is not YES, NO or NA, or a percentage such as 62%");
  return *yes ? "YES" : "NO";
}

OutcomeFile::OutcomeFile(std::string_view bytes, const TableOptions& options)
    : table_(bytes, withMarketColumns(options)),
      idColumn_(table_.find({"questionId"})),
      titleColumn_(findTitleColumn(table_)),
      outcomeColumn_(table_.column("outcome")) {
  if (!idColumn_ && !titleColumn_) table_.column("title");
  if (table_.rows() == 0) refuseFile("the file has no questions");
}

bool OutcomeFile::hasId(std::size_t row) const {
  return idColumn_ && (!titleColumn_ || !table_.raw(row, *idColumn_).empty());
}

Cell OutcomeFile::question(std::size_t row) const {
  return table_.cell(row, hasId(row) ? *idColumn_ : *titleColumn_);
}

bool OutcomeFile::fits(const json& market) const {
  const IndicatorIndex index(market);
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    if (!table_.raw(row, outcomeColumn_).empty() &&
        index.find(question(row), hasId(row)) == nullptr)
      return false;
  }
  return true;
}

json OutcomeFile::resolutionsFor(const json& market) const {
  const IndicatorIndex index(market);
  json resolved = json::array();
  std::map<const json*, std::size_t> lines;
  int unchanged = 0;
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    const Cell cell = table_.cell(row, outcomeColumn_);
    if (cell.empty()) continue;
    const json* indicator = &index.at(question(row), hasId(row));
    if (const auto [earlier, isNew] = lines.emplace(indicator, cell.line); !isNew) {
      question(row).refuse(fmt::format("is on line {} already", earlier->second));
    }
    const json outcome = readOutcome(cell, indicator->at("answers"));
    if (indicator->value("outcome", json()) == outcome) {
      ++unchanged;
      continue;
    }
    if (indicator->at("status") == "final") cell.refuse("differs from the final resolution");
    resolved.push_back({{"line", cell.line},
                        {"questionId", indicator->at("questionId")},
                        {"title", indicator->at("title")},
                        {"outcome", outcome}});
  }
  return {{"marketId", market.at("id")},
          {"resolved", resolved},
          {"unchanged", unchanged},
          {"blank", table_.rows() - lines.size()}};
}

}  // namespace lavex::files
