#include "api/files/outcome_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "api/files/indicator_index.h"
#include "api/files/indicator_rows.h"
#include "api/files/text.h"
#include "engine/model/settlement_price.h"

namespace lavex::files {
namespace {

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

// The first match is taken, so ">=" must come before ">".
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
std::optional<Resolution::Kind> tailIn(const Cell& cell, const QuestionTerms& question) {
  using enum Resolution::Kind;
  const Answers& answers = question.answers;
  const std::string key = labelKey(cell.raw);
  if (key == "above" || (key == "never" && answers.kind == AnswerKind::date)) return above;
  if (key == "below") return below;
  const auto* comparison = std::ranges::find_if(
      kComparisons, [&](const Comparison& one) { return key.starts_with(one.words); });
  if (comparison == kComparisons.end()) return std::nullopt;

  const std::string rest = oneLine(std::string_view(key).substr(comparison->words.size()));
  Cell bound = cell;
  bound.raw = rest;
  // A year is read as its first moment, but "at most 2031" means its last. That form needs a day.
  const bool takesPeriod = comparison->isAbove || !comparison->includesValue;
  const double limit =
      readValue(bound, question, takesPeriod ? DatePrecision::period : DatePrecision::day);
  const double beyond = comparison->isAbove ? limit - answers.max : answers.min - limit;
  if (beyond < 0 || (beyond == 0 && comparison->includesValue)) {
    cell.refuse("could lie inside the question's range; give the value itself, ABOVE or BELOW");
  }
  return comparison->isAbove ? above : below;
}

// "62%", or a percentage for each answer with bars between them. They are rounded as the exchange
// rounds them, so that an outcome which it has already can be recognized.
SettlementPrice percentagesIn(const Cell& cell, const Answers& answers) {
  std::vector<double> shares = readProbabilities(cell);
  const bool isYesNo = answers.isYesNo();
  const std::size_t count = isYesNo ? 1 : answers.categories();
  if (shares.size() != count) {
    cell.refuse(isYesNo ? "must be one percentage, that of YES"
                        : fmt::format("must have {} percentages, one for each answer", count));
  }
  if (isYesNo) shares = {1 - shares[0], shares[0]};
  if (std::abs(std::reduce(shares.begin(), shares.end()) - 1) > 0.005) {
    cell.refuse("must add up to 100%");
  }
  return settlementPriceOf(shares);
}

}  // namespace

Resolution readOutcome(const Cell& cell, const QuestionTerms& question) {
  using Kind = Resolution::Kind;
  const Answers& answers = question.answers;
  const std::string key = labelKey(cell.raw);
  const bool isLevel = std::ranges::count(question.levels, key, labelKey) > 0;
  if (!isLevel && (key == "na" || key == "n/a" || key == "cancelled" || key == "canceled"))
    return {};
  if ((!isLevel && key.find('|') != std::string::npos) ||
      (answers.isYesNo() && key.ends_with('%'))) {
    return {Kind::price, 0, percentagesIn(cell, answers)};
  }
  if (answers.isYesNo()) {
    const std::optional<bool> yes = parseYesNo(cell.raw);
    if (!yes) cell.refuse("is not YES, NO or NA, or a percentage such as 62%");
    return {*yes ? Kind::yes : Kind::no};
  }
  if (const auto tail = answers.hasLevels() ? std::nullopt : tailIn(cell, question)) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    requirePossible(cell, *tail == Kind::below ? -kInfinity : kInfinity, answers);
    return {*tail};
  }
  const double value = readValue(cell, question, DatePrecision::day);
  requirePossible(cell, value, answers);
  return {Kind::value, value};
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

bool OutcomeFile::fits(std::span<const Question> questions) const {
  const IndicatorIndex index(questions);
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    const bool hasOutcome = !table_.raw(row, outcomeColumn_).empty();
    if (hasOutcome && !index.find(question(row), hasId(row))) return false;
  }
  return true;
}

ResolutionPlan OutcomeFile::planFor(std::span<const Question> questions) const {
  const IndicatorIndex index(questions);
  ResolutionPlan plan;
  std::map<std::size_t, std::size_t> linesByIndicator;
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    const Cell cell = table_.cell(row, outcomeColumn_);
    if (cell.empty()) continue;
    const std::size_t indicator = index.at(question(row), hasId(row));
    if (const auto [earlier, isNew] = linesByIndicator.emplace(indicator, cell.line); !isNew) {
      question(row).refuse(fmt::format("is on line {} already", earlier->second));
    }
    const Question& current = questions[indicator];
    Resolution resolution = readOutcome(cell, current.terms);
    if (current.resolution == resolution) {
      ++plan.unchanged;
      continue;
    }
    if (current.status == Status::final) cell.refuse("differs from the final resolution");
    plan.rows.push_back({cell.line, indicator, std::move(resolution)});
  }
  plan.blank = table_.rows() - linesByIndicator.size();
  return plan;
}

}  // namespace lavex::files
