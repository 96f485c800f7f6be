#include "api/files/spelling.h"

#include <doctest/doctest.h>

#include <string>
#include <utility>
#include <vector>

namespace lavex::files {
namespace {

TEST_CASE("numbers") {
  const std::vector<std::pair<std::string, double>> cases{
      {"62%", 0.62},       {"62.3 %", 0.623},      {"0,62", 0.62},
      {"+3", 3},           {"−0.5", -0.5},         {"1E-3", 0.001},
      {"1,234.5", 1234.5}, {"1.234,5", 1234.5},    {"1\u202f234,5", 1234.5},
      {"1'234", 1234},     {"1,234,567", 1234567}, {"0,125", 0.125},
      {"５０％", 0.5},     {"5e1%", 0.5}};
  for (const auto& one : cases)
    CHECK_MESSAGE(parseNumber(one.first).value == one.second, one.first);
  for (const std::string text : {"", "%", "nan", "inf", "1e999", "0x10", "--1", "1,2,3", "12 34",
                                 "about 3", "3 km", "<1%"}) {
    CHECK_MESSAGE(!parseNumber(text).value, text);
  }
}

TEST_CASE("dates") {
  // From `date -ud 2030-09-21 +%s`.
  constexpr std::int64_t kDay = 1'916'179'200'000;
  for (const std::string text : {"2030-09-21",
                                 "2030/9/21",
                                 "21.09.2030",
                                 "21.9.30",
                                 "21/09/2030",
                                 "9/21/30",
                                 "21-09-2030",
                                 "21 Sep 2030",
                                 "21-sep-30",
                                 "September 21, 2030",
                                 "Sept. 21st, 2030",
                                 "Sat, 21 Sep 2030",
                                 "20300921",
                                 "1916179200000",
                                 "2030-09-21T00:00:00Z",
                                 "2030-09-21 02:00+02:00",
                                 "9/21/2030 12:00 AM",
                                 "2030-09-21 00:00:00 UTC",
                                 "2030-09-20 20:00 UTC-4",
                                 "2030-09-21 05:30 GMT+5:30"}) {
    CHECK_MESSAGE(parseDate(text).value == kDay, text);
  }
  CHECK(parseDate("2030-09-21T13:05:07.25Z").value == kDay + 47'107'250);
  CHECK(isoTime(kDay + 47'107'250) == "2030-09-21T13:05:07.250Z");
  CHECK(isoTime(-1) == "1969-12-31T23:59:59.999Z");
  CHECK(parseDate("1969-12-31").value == -86'400'000);
  for (const std::string text :
       {"2030", "Sep 2030", "September 2030", "2030-09", "47747", "2030-02-30", "13/13/2030",
        "2030-09-21 25:00", "2030-09-21 10:00 EST", "2030-09-211", "soon"}) {
    CHECK_MESSAGE(!parseDate(text).value, text);
  }
  CHECK(parseDate("01/02/2030").ambiguous);
  for (const std::string text : {"Sep 2030", "2030-09", "9/2030"}) {
    CHECK_MESSAGE(parseDate(text, {}, DatePrecision::period).value == kDay - 20 * 86'400'000LL,
                  text);
  }
}

}  // namespace
}  // namespace lavex::files
