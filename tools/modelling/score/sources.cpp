#include "tools/modelling/score/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "api/files/labels.h"
#include "api/files/text.h"

namespace lavex::score {
namespace {

// Forecasts rounded to whole percents can miss a sum of 1 by this much per option.
constexpr double kSumSlackPerOption = 0.0051;

// Refuses with the columns that there are, and the flag that names another.
std::size_t defaultColumn(const files::Table& table, std::initializer_list<std::string_view> names,
                          std::string_view flag) {
  if (const auto column = table.find(names)) return *column;
  files::refuseFile(fmt::format("name a column with {}; {}", flag, table.describeHeader()));
}

}  // namespace

Source::Source(const files::Table& table, const Layout& layout, const std::string& columns,
               bool isOdds)
    : table_(&table), layout_(&layout), name_(columns), isOdds_(isOdds) {
  std::vector<std::string> names = files::listed(columns);
  if (std::ranges::count(table.header(), columns) > 0) names = {columns};
  if (isOdds && names.size() == 1 && table.find({columns + "D"})) {
    names = {columns + "H", columns + "D", columns + "A"};
  }
  if (names.empty() || names.size() > kOptionsMax) {
    files::refuseFile(fmt::format("a forecast has 1 to {} columns", kOptionsMax));
  }
  for (const std::string& name : names) columns_.push_back(table.column(name));
  if (size() > 1 && !layout.option.empty())
    files::refuseFile("with --option, a forecast has one column");
  // A market file has a choice's probabilities in a column of their own.
  const bool isDefault = layout.forecasts.empty() && !isOdds;
  listColumn_ = (isDefault ? table.find({"distribution"}) : std::nullopt).value_or(columns_[0]);

  if (!layout.classes.empty()) names = files::listed(layout.classes);
  if (names.size() != size()) {
    files::refuseFile(fmt::format("--classes lists {} outcomes, but {} has {} columns",
                                  names.size(), files::inQuotes(columns), size()));
  }
  const files::Spelling plain;
  for (const std::string& name : names)
    classKeys_.push_back(files::cellKey({name, 0, "--classes", &plain}));
}

std::size_t Source::optionNamed(const files::Cell& outcome) const {
  const std::string key = files::cellKey(outcome);
  const auto exact = std::ranges::find(classKeys_, key);
  if (exact != classKeys_.end() || !layout_->classes.empty()) return exact - classKeys_.begin();
  // The outcome "H" names the column "B365H", and "home" names "p_home".
  const auto endsSo = [&](const std::string& name) { return name.ends_with(key); };
  if (std::ranges::count_if(classKeys_, endsSo) != 1) return size();
  return std::ranges::find_if(classKeys_, endsSo) - classKeys_.begin();
}

Flaw Source::readCell(const files::Cell& cell, double& value) const {
  const std::optional<double> number = cell.tryNumber();
  if (!number) return {cell.column, cell.missing() ? "is missing" : "is not a number"};
  if (isOdds_ && *number < 1) return {cell.column, "is below 1, so it is no decimal odds"};
  value = isOdds_ ? *number : cell.asProbability(*number, layout_->percent);
  return {};
}

Flaw Source::read(std::size_t row, std::vector<double>& probabilities) const {
  probabilities.resize(size());
  for (std::size_t option = 0; option < size(); ++option) {
    if (const Flaw flaw = readCell(table_->cell(row, columns_[option]), probabilities[option]))
      return flaw;
  }
  return toProbabilities(probabilities);
}

Flaw Source::readList(std::size_t row, std::size_t count,
                      std::vector<double>& probabilities) const {
  const files::Cell list = table_->cell(row, listColumn_);
  if (list.missing()) return {list.column, "is missing"};
  const std::vector<files::Cell> parts = partsOf(list);
  if (parts.size() != count) return {list.column, "has not one number for each choice"};
  probabilities.resize(count);
  for (std::size_t option = 0; option < count; ++option) {
    if (const Flaw flaw = readCell(parts[option], probabilities[option])) return flaw;
  }
  return toProbabilities(probabilities);
}

std::vector<files::Cell> partsOf(const files::Cell& list) {
  std::vector<files::Cell> parts;
  for (const auto piece : std::views::split(list.raw, '|')) {
    std::string_view text(piece.begin(), piece.end());
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    parts.emplace_back(list).raw = text.substr(0, text.find_last_not_of(' ') + 1);
  }
  return parts;
}

Flaw Source::toProbabilities(std::vector<double>& values) const {
  const auto scaleToOne = [&] {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    for (double& value : values) value /= sum;
    return sum;
  };
  if (isOdds_) {
    scoring::oddsToProbabilities(values, layout_->raw);
  } else if (values.size() > 1 && !(std::abs(scaleToOne() - 1) <=
                                    kSumSlackPerOption * static_cast<double>(values.size()))) {
    return {name_, "do not sum to 1"};
  }
  if (const std::optional<double> clip = layout_->clip) {
    for (double& value : values) value = std::clamp(value, *clip, 1 - *clip);
    if (values.size() > 1 && !layout_->raw) scaleToOne();
  }
  return {};
}

std::vector<Source> sourcesIn(const files::Table& table, const Layout& layout) {
  std::vector<Source> sources;
  sources.reserve(layout.forecasts.size() + layout.odds.size());
  for (const std::string& columns : layout.forecasts)
    sources.emplace_back(table, layout, columns, false);
  for (const std::string& columns : layout.odds) sources.emplace_back(table, layout, columns, true);
  if (sources.empty()) {
    const std::size_t column =
        defaultColumn(table, {"forecast", "probability", "distribution"}, "--forecast or --odds");
    sources.emplace_back(table, layout, table.header()[column], false);
  }
  for (const Source& source : sources) {
    if (source.size() != sources[0].size()) {
      files::refuseFile("every --forecast and --odds must have the same number of columns");
    }
    if (std::ranges::count(sources, source.name(), &Source::name) > 1) {
      files::refuseFile(files::inQuotes(source.name()) + " is given twice");
    }
  }
  return sources;
}

std::size_t outcomeColumnIn(const files::Table& table, const Layout& layout) {
  if (!layout.winner.empty()) return table.column(layout.winner);
  if (!layout.outcome.empty()) return table.column(layout.outcome);
  return defaultColumn(table, {"outcome", "result", "FTR"}, "--outcome");
}

std::vector<std::string> columnsNamedBy(const Layout& layout) {
  std::vector<std::string> lists{"forecast,probability,distribution,outcome,result,FTR,date",
                                 layout.outcome,
                                 layout.event,
                                 layout.forecaster,
                                 layout.option,
                                 layout.winner,
                                 layout.group,
                                 layout.order,
                                 layout.time};
  lists.insert(lists.end(), layout.forecasts.begin(), layout.forecasts.end());
  for (const std::string& odds : layout.odds) lists.insert(lists.end(), {odds, odds + "D"});
  std::vector<std::string> names;
  for (const std::string& list : lists)
    std::ranges::copy(files::listed(list), std::back_inserter(names));
  return names;
}

}  // namespace lavex::score
