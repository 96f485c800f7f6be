#include "api/files/number_format.h"

#include <fmt/core.h>

#include <cctype>
#include <chrono>
#include <cmath>

namespace lavex::files {
namespace {

// Spreadsheets keep 15 digits. 1.234 gains a 0, since it is 1234 where commas mark decimals.
std::string decimalText(double value) {
  std::string text = fmt::format("{:.15g}", value);
  const std::size_t point = text.find('.');
  if (point != std::string::npos && point + 4 == text.size() && std::abs(value) >= 1) text += '0';
  return text;
}

}  // namespace

NumberFormat builtInFormat(std::size_t id) {
  const auto within = [id](std::size_t first, std::size_t last) {
    return id >= first && id <= last;
  };
  if (within(9, 10)) return NumberFormat::percent;
  if (within(18, 21) || within(32, 33) || within(45, 47)) return NumberFormat::clock;
  return within(14, 22) || within(27, 36) || within(50, 58) ? NumberFormat::date
                                                            : NumberFormat::plain;
}

NumberFormat customFormat(std::string_view code) {
  // Text in quotes, colours in brackets and escaped letters say nothing of the number.
  std::string marks;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '"' || code[at] == '[') {
      at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else {
      marks += static_cast<char>(std::tolower(code[at] & 0xff));
    }
  }
  const auto has = [&](const char* any) { return marks.find_first_of(any) != std::string::npos; };
  if (has("yd")) return NumberFormat::date;
  if (has("hs")) return NumberFormat::clock;
  if (has("m")) return NumberFormat::date;
  return has("%") ? NumberFormat::percent : NumberFormat::plain;
}

std::string numberText(double value, NumberFormat format, bool countsFrom1904) {
  using namespace std::chrono;
  constexpr double kDaysMax = 2'958'465;
  constexpr long kDaySeconds = 86'400;
  if (format == NumberFormat::percent) return decimalText(100 * value) + "%";
  const bool canBeDate = value >= 0 && value <= kDaysMax;
  if (format == NumberFormat::plain || !canBeDate) return decimalText(value);

  const long all = std::lround(value * kDaySeconds);
  const long day = all / kDaySeconds;
  const long time = all % kDaySeconds;
  std::string clock = fmt::format("{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60);
  if (format == NumberFormat::clock && day == 0) return clock;
  // The count from 1900 has a 29 February in that year, as its day 60.
  const sys_days origin =
      countsFrom1904 ? year(1904) / January / 1 : year(1899) / December / (day < 60 ? 31 : 30);
  const year_month_day date(origin + days(day));
  return fmt::format("{}-{:02}-{:02}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time == 0 ? "" : " " + clock);
}

}  // namespace lavex::files
