#include "tools/files/outcome_file.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tools/files/indicator_index.h"
#include "tools/files/indicator_rows.h"
#include "tools/files/text.h"

namespace lavex::files {
namespace {

using nlohmann::json;

TableOptions withMarketColumns(TableOptions options) {
  options.columns = marketColumnNames();
  return options;
}

json outcomeIn(const Cell& cell, const json& answers) {
  const std::string key = labelKey(cell.raw);
  const bool isLevel = std::ranges::any_of(
      answers.value("levels", json::array()),
      [&](const json& level) { return labelKey(level.get<std::string>()) == key; });
  if (!isLevel && (key == "na" || key == "n/a" || key == "cancelled" || key == "canceled"))
    return "NA";
  if (answers.at("kind") != "yesNo") return readValue(cell, answers, DatePrecision::day);
  const std::optional<bool> yes = parseYesNo(cell.raw);
  if (!yes) cell.refuse("is not YES, NO or NA");
  return *yes ? "YES" : "NO";
}

}  // namespace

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
    const json outcome = outcomeIn(cell, indicator->at("answers"));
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
