#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "api/files/table.h"
#include "api/files/text.h"

namespace lavex::files {

bool Cell::missing() const {
  constexpr std::array<std::string_view, 9> kWords{"na",   "n/a", "#n/a", "nan", "null",
                                                   "none", "-",   "–",    "?"};
  return empty() || (raw.size() <= 4 && std::ranges::count(kWords, labelKey(raw)) > 0);
}

std::string Cell::prose() const {
  if (raw.find("\ufffd") != std::string_view::npos) {
    refuse(fmt::format("is not UTF-8; save the file as \"CSV UTF-8\"{}",
                       hasFlags ? ", or give --encoding windows-1252 or the like" : ""));
  }
  std::string text(raw);
  std::erase(text, '\r');
  return text;
}

std::string Cell::text() const { return oneLine(prose()); }

double Cell::number() const {
  const Parsed<double> parsed = parseNumber(raw, *spelling);
  if (!parsed.value) refuse(parsed.problem);
  return *parsed.value;
}

std::int64_t Cell::integer() const {
  constexpr double kExactMax = 9e15;
  const double value = number();
  if (value != std::floor(value) || std::abs(value) > kExactMax) refuse("is not a whole number");
  return static_cast<std::int64_t>(value);
}

double Cell::count() const {
  Spelling whole = *spelling;
  if (!whole.decimalPoint && !whole.decimalComma) {
    // Programs pad whole numbers with decimals too. With both marks set, 30.000 is refused.
    if (raw.ends_with(".000")) whole.decimalPoint = true;
    (raw.find('.') == std::string_view::npos ? whole.decimalPoint : whole.decimalComma) = true;
  }
  return Cell{raw, line, column, &whole}.number();
}

double Cell::asProbability(double number, bool inPercent) const {
  const auto hasSign = [](std::string_view text) {
    return std::ranges::count(text, '%') > 0 || text.ends_with("％");
  };
  const double value = (inPercent || hasSign(column)) && !hasSign(raw) ? number / 100 : number;
  if (value < 0 || value > 1) refuse("is not a probability; write it like 0.62 or 62%");
  return value;
}

std::int64_t Cell::date(DatePrecision precision) const {
  const Parsed<std::int64_t> parsed = parseDate(raw, *spelling, precision);
  if (parsed.ambiguous && hasFlags) {
    refuse(fmt::format("{}, or give --dates dmy or --dates mdy", parsed.problem));
  }
  if (!parsed.value) refuse(parsed.problem);
  return *parsed.value;
}

void Cell::refuse(std::string_view problem) const {
  const std::string place = line > 0 ? fmt::format("line {}: ", line) : "";
  if (empty()) refuseFile(fmt::format("{}{} is missing", place, oneLine(column)));
  refuseFile(fmt::format("{}{} {} {}", place, oneLine(column), inQuotes(raw), problem));
}

}  // namespace lavex::files
