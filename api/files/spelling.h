#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers and dates as people write them.
namespace lavex::files {

// The habits that a file's unambiguous cells show. They decide cells like 1,234 and 01/02/2030.
struct Spelling {
  bool decimalPoint = false;
  bool decimalComma = false;
  bool dayFirst = false;
  bool monthFirst = false;

  void learnFromNumber(std::string_view text);
  // This sees every cell of a file, so most are passed over here.
  void learnFromDate(std::string_view text) {
    if (text.size() >= 6 && (isDateMark(text[1]) || isDateMark(text[2])))
      learnFromLeadingNumbers(text);
  }

 private:
  static bool isDateMark(char letter) { return letter == '/' || letter == '-'; }
  void learnFromLeadingNumbers(std::string_view text);
};

// A value, or else what is wrong with the text.
template <class Value>
struct Parsed {
  std::optional<Value> value;
  std::string_view problem;
  // The text is well formed, but has two meanings.
  bool ambiguous = false;
};

// A finite number. 62% is 0.62.
Parsed<double> parseNumber(std::string_view text, const Spelling& spelling = {});

enum class DatePrecision : std::uint8_t {
  day,
  // "2030" and "March 2030" stand for their first moment.
  period,
};

// Epoch milliseconds. A time without an offset is in UTC.
Parsed<std::int64_t> parseDate(std::string_view text, const Spelling& spelling = {},
                               DatePrecision precision = DatePrecision::day);

// Whether a date's year has only two digits. parseDate() reads those as 1969 to 2068.
bool lacksCentury(std::string_view date);

// "2030-01-31" and "2030-01-31T14:30:05.250Z", in UTC.
std::string isoDate(std::int64_t epochMs);
std::string isoTime(std::int64_t epochMs);

// YES, true, 1, won and the like, or their opposites.
std::optional<bool> parseYesNo(std::string_view text);

}  // namespace lavex::files
