#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "api/files/spelling.h"
#include "api/files/text.h"

namespace lavex::files {
namespace {

constexpr std::size_t kNumberLengthMax = 400;
constexpr Parsed<double> kNotANumber{.problem = "is not a number"};

// NaN unless the text is a finite number and nothing else.
inline double plainNumber(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && std::isfinite(value) ? value : NAN;
}

// Whether the digits stand in threes between the marks, as in 12,345,678.
bool isGrouped(std::string_view digits, char mark) {
  const std::size_t first = digits.find(mark);
  if (first < 1 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) return false;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const bool markDue = at >= first && (at - first) % 4 == 0;
    if (markDue ? digits[at] != mark : digits[at] < '0' || digits[at] > '9') return false;
  }
  return true;
}

// An unsigned number, read with the given decimal mark.
std::optional<double> numberWith(char decimalMark, std::string_view text) {
  const std::size_t point = std::min(text.find(decimalMark), text.size());
  std::string plain(text.substr(0, point));
  for (const char mark : {',', '.', ' ', '\''}) {
    if (plain.find(mark) == std::string::npos) continue;
    if (!isGrouped(plain, mark)) return std::nullopt;
    std::erase(plain, mark);
  }
  if (point < text.size()) plain.append(".").append(text.substr(point + 1));
  const double value = plainNumber(plain);
  return plain.starts_with('-') || std::isnan(value) ? std::nullopt : std::optional(value);
}

struct NumberReadings {
  std::optional<double> withPoint;
  std::optional<double> withComma;
};

NumberReadings readingsOf(std::string_view text) {
  if (text.size() > kNumberLengthMax) return {};
  std::string narrow;
  if (!isAscii(text)) text = narrow = labelKey(text);
  const bool percent = text.ends_with('%');
  if (percent) text.remove_suffix(text.ends_with(" %") ? 2 : 1);
  double sign = 1;
  for (const std::string_view prefix : {"-", "−", "+"}) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    sign = prefix == "+" ? 1 : -1;
    break;
  }
  // An exponent, unlike a division, gives 62.3% the very bits of 0.623.
  const std::string digits = std::string(text).append(percent ? "e-2" : "");
  const auto read = [&](char mark) -> std::optional<double> {
    if (const auto value = numberWith(mark, digits)) return sign * *value;
    // It may have an exponent of its own.
    const std::optional<double> value = percent ? numberWith(mark, text) : std::nullopt;
    return value ? std::optional(sign * *value / 100) : std::nullopt;
  };
  return {read('.'), read(',')};
}

}  // namespace

void Spelling::learnFromNumber(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return;
  if (text.find_first_not_of("0123456789.,-+% ") != std::string_view::npos) return;
  const NumberReadings readings = readingsOf(text);
  decimalPoint |= readings.withPoint && !readings.withComma;
  decimalComma |= readings.withComma && !readings.withPoint;
}

Parsed<double> parseNumber(std::string_view text, const Spelling& spelling) {
  if (!spelling.decimalComma) {
    if (const double value = plainNumber(text); !std::isnan(value)) return {value};
  }
  const auto [withPoint, withComma] = readingsOf(text);
  if (!withPoint && !withComma) return kNotANumber;
  if (!withComma || withPoint == withComma) return {withPoint};
  if (!withPoint) return {withComma};
  if (spelling.decimalComma != spelling.decimalPoint) {
    return {spelling.decimalComma ? withComma : withPoint};
  }
  if (!spelling.decimalComma && text.find('.') != std::string_view::npos) return {withPoint};
  return {.problem =
              "could have decimals or thousands; write it without a thousands separator, "
              "and use one decimal mark throughout",
          .ambiguous = true};
}

std::optional<bool> parseYesNo(std::string_view text) {
  constexpr std::array<std::string_view, 6> kYesWords{"yes", "y", "true", "t", "won", "win"};
  constexpr std::array<std::string_view, 6> kNoWords{"no", "n", "false", "f", "lost", "loss"};
  const std::string key = labelKey(text);
  const std::optional<double> number = parseNumber(key).value;
  if (number == 1 || std::ranges::count(kYesWords, key) > 0) return true;
  if (number == 0 || std::ranges::count(kNoWords, key) > 0) return false;
  return std::nullopt;
}

}  // namespace lavex::files
