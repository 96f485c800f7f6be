#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <span>
#include <string>

#include "api/files/spelling.h"
#include "api/files/text.h"

namespace lavex::files {
namespace {

// The formats of strptime(3), in which a space stands for any amount of space.
constexpr std::array kPlainFormats{"%Y-%m-%d",    "%Y/%m/%d",    "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y",
                                   "%d %b %Y",    "%d-%b-%Y",    "%d-%b-%y", "%d %b %y", "%b %d %Y",
                                   "%a %d %b %Y", "%a %b %d %Y", "%Y-%b-%d"};
constexpr std::array kDayFirstFormats{"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y"};
constexpr std::array kMonthFirstFormats{"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y"};
constexpr std::array kPeriodFormats{"%Y", "%Y-%m", "%b %Y", "%m/%Y"};
constexpr std::array kCompactFormats{"%Y%m%d"};
constexpr std::array kClockFormats{"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"};
constexpr std::size_t kDateLengthMax = 80;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

// From the likes of "Z", "+02:00", " UTC" and " GMT-4".
std::optional<long> offsetSeconds(std::string zone) {
  zone.erase(0, zone.find_first_not_of(' '));
  if (zone.starts_with("UTC") || zone.starts_with("GMT")) zone.erase(0, 3);
  if (zone.empty()) return 0;
  // %z takes no hour of one digit.
  if (zone.size() == 2 || zone.find(':') == 2) zone.insert(1, 1, '0');
  std::tm parts{};
  const char* rest = strptime(zone.c_str(), "%z", &parts);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  return parts.tm_gmtoff;
}

// The milliseconds from midnight UTC that follow a date, as in "T14:30:05.250+02:00".
std::optional<std::int64_t> timeOfDay(const char* text) {
  if (*text == '\0') return 0;
  if (*text != ' ' && *text != 'T') return std::nullopt;
  for (const char* format : kClockFormats) {
    std::tm clock{};
    const char* rest = strptime(text + 1, format, &clock);
    if (rest == nullptr) continue;
    double fraction = 0;
    const std::string_view tail(rest);
    if (*rest == '.') {
      rest = std::from_chars(rest, rest + tail.size(), fraction, std::chars_format::fixed).ptr;
    }
    const std::optional<long> offset = offsetSeconds(rest);
    if (!offset) return std::nullopt;
    const long seconds = (clock.tm_hour * 60 + clock.tm_min) * 60 + clock.tm_sec - *offset;
    return seconds * 1000 + std::lround(fraction * 1000);
  }
  return std::nullopt;
}

std::optional<std::int64_t> dateIn(std::span<const char* const> formats, const std::string& text) {
  using namespace std::chrono;
  for (const char* format : formats) {
    std::tm parts{};
    parts.tm_mday = 1;
    const char* rest = strptime(text.c_str(), format, &parts);
    // %Y takes the 16 of 20/08/16 as the year 16.
    if (rest == nullptr || parts.tm_year + 1900 < 1000) continue;
    const year_month_day date{year(parts.tm_year + 1900), month(parts.tm_mon + 1),
                              day(parts.tm_mday)};
    const std::optional<std::int64_t> time = timeOfDay(rest);
    if (date.ok() && time) return milliseconds(sys_days(date).time_since_epoch()).count() + *time;
  }
  return std::nullopt;
}

// Leaves out what strptime cannot take: "Sept. 1st, 2030" becomes "SEP 1 2030".
std::string plainDate(std::string_view text) {
  std::string date = isAscii(text) ? std::string(text) : labelKey(text);
  for (char& letter : date) letter = letter == ',' ? ' ' : std::toupper(letter & 0xff);
  for (std::size_t at = 1; at < date.size(); ++at) {
    const std::string_view pair = std::string_view(date).substr(at, 2);
    const bool ordinal = pair == "ST" || pair == "ND" || pair == "RD" || pair == "TH";
    if (isDigit(date[at - 1]) && ordinal) date.erase(at, 2);
    if (pair.starts_with('.') && date[at - 1] >= 'A') date.erase(at, 1);
  }
  if (const auto at = date.find("SEPT "); at != std::string::npos) date.erase(at + 3, 1);
  return date;
}

Parsed<std::int64_t> dateFromDigits(const std::string& digits) {
  if (digits.size() == 8) {
    if (const auto date = dateIn(kCompactFormats, digits)) return {date};
  }
  if (digits.size() == 12 || digits.size() == 13) return {std::stoll(digits)};
  return {.problem =
              "is a bare number, such as a year or a spreadsheet's serial number; write "
              "the date like 2030-01-31"};
}

}  // namespace

void Spelling::learnFromLeadingNumbers(std::string_view text) {
  const char* end = text.end();
  unsigned first = 0;
  unsigned second = 0;
  const char* mark = std::from_chars(text.begin(), end, first).ptr;
  if (mark == end || !isDateMark(*mark)) return;
  const char* next = std::from_chars(mark + 1, end, second).ptr;
  if (next == end || *next != *mark || std::max(first, second) > 31) return;
  dayFirst |= first > 12 && second <= 12;
  monthFirst |= second > 12 && first <= 12;
}

bool lacksCentury(std::string_view date) {
  // A fraction of a second or an offset from UTC can have four digits too.
  constexpr std::ptrdiff_t kYearDigits = 4;
  const std::string_view day = date.substr(0, date.find(':'));
  return std::ranges::search_n(day, kYearDigits, true, {}, isDigit).empty();
}

Parsed<std::int64_t> parseDate(std::string_view text, const Spelling& spelling,
                               DatePrecision precision) {
  constexpr Parsed<std::int64_t> kNotADate{.problem = "is not a date like 2030-01-31"};
  if (text.empty() || text.size() > kDateLengthMax) return kNotADate;
  const std::string date = plainDate(text);
  if (precision == DatePrecision::period) {
    if (const auto start = dateIn(kPeriodFormats, date)) return {start};
  }
  if (std::ranges::all_of(date, isDigit)) return dateFromDigits(date);
  if (const auto plain = dateIn(kPlainFormats, date)) return {plain};

  const auto dayFirst = dateIn(kDayFirstFormats, date);
  const auto monthFirst = dateIn(kMonthFirstFormats, date);
  if (!dayFirst && !monthFirst) return kNotADate;
  if (!monthFirst || dayFirst == monthFirst) return {dayFirst};
  if (!dayFirst) return {monthFirst};
  if (spelling.dayFirst != spelling.monthFirst) return {spelling.dayFirst ? dayFirst : monthFirst};
  return {.problem = "could have the day or the month first; write it like 2030-01-31",
          .ambiguous = true};
}

std::string isoDate(std::int64_t epochMs) {
  using namespace std::chrono;
  const year_month_day date(floor<days>(sys_time<milliseconds>(milliseconds(epochMs))));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string isoTime(std::int64_t epochMs) {
  using namespace std::chrono;
  const milliseconds sinceEpoch(epochMs);
  const hh_mm_ss clock(sinceEpoch - floor<days>(sinceEpoch));
  return fmt::format("{}T{:02}:{:02}:{:02}.{:03}Z", isoDate(epochMs), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

}  // namespace lavex::files
