#include "api/files/filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/files/text.h"

namespace lavex::files {

Filter::Filter(const std::string& condition, std::string flag, const Table& table)
    : table_(table), flag_(std::move(flag)) {
  const Cell given{condition, 0, flag_};
  const std::size_t from = condition.find_first_of("=!<>");
  if (from == std::string::npos) given.refuse("is not like state=OH or season>=2000");
  const std::size_t to = std::min(condition.find_first_not_of("=!<>", from), condition.size());
  relation_ = condition.substr(from, to - from);
  if (std::ranges::count(listed("=,==,!=,<,<=,>,>="), relation_) == 0) {
    given.refuse("must compare with =, !=, <, <=, > or >=");
  }
  column_ = table.column(oneLine(condition.substr(0, from)));
  values_ = listed(condition.substr(to), '|');
  if (values_.empty()) values_.emplace_back();
}

std::partial_ordering Filter::compare(const Cell& cell, const std::string& value) const {
  if (const auto number = parseNumber(value).value) {
    const std::optional<double> own = cell.tryNumber();
    // A mistyped year would otherwise drop its row without a word.
    if (!own && !cell.missing() && relation_.find_first_of("<>") == 0)
      cell.refuse("is not a number");
    return own ? *own <=> *number : std::partial_ordering::unordered;
  }
  const auto date = parseDate(value, *cell.spelling);
  if (date.ambiguous) Cell{value, 0, flag_}.refuse(date.problem);
  if (!date.value) return labelKey(cell.prose()) <=> labelKey(value);
  if (cell.missing()) return std::partial_ordering::unordered;
  // A value without a time stands for its whole day.
  constexpr std::int64_t kDayMs = 24 * 60 * 60 * 1000;
  const std::int64_t since = cell.date() - *date.value;
  const bool sameDay = value.find(':') == std::string::npos && since >= 0 && since < kDayMs;
  return (sameDay ? 0 : since) <=> 0;
}

bool Filter::passes(std::size_t row) {
  return verdicts_.of(table_.cell(row, column_), [this](const Cell& cell) {
    const bool negated = relation_ == "!=";
    return negated != std::ranges::any_of(values_, [&](const std::string& value) {
             const std::partial_ordering order = compare(cell, value);
             if (std::is_eq(order)) valuesSeen_.insert(value);
             return (std::is_eq(order) && relation_.back() == '=') ||
                    (std::is_lt(order) && relation_[0] == '<') ||
                    (std::is_gt(order) && relation_[0] == '>');
           });
  });
}

void Filter::doubtAbsentValues(Notes& notes) const {
  if (relation_.find_first_of("<>") == 0) return;
  for (const std::string& value : values_) {
    if (value.empty() || valuesSeen_.contains(value)) continue;
    notes.add(fmt::format("{} finds no row whose {} is {}", flag_, table_.header()[column_],
                          inQuotes(value)));
  }
}

}  // namespace lavex::files
