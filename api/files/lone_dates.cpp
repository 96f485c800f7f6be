#include "api/files/lone_dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace lavex::files {

void LoneDates::doubt(std::string_view verb, std::string_view noun, Notes& notes) {
  if (dates_.size() < 3) return;
  const auto doubtEnd = [&](auto isBeyond, std::string_view side) {
    std::ranges::partial_sort(dates_, dates_.begin() + 2, isBeyond, &Date::day);
    const double farEnd = std::ranges::max(dates_, isBeyond, &Date::day).day;
    const double usualGap =
        std::abs(farEnd - dates_[1].day) / static_cast<double>(dates_.size() - 2);
    // In a table with a row a year, a gap of a year is no slip.
    if (std::abs(dates_[1].day - dates_[0].day) <= std::max(kYearSlipDaysMin, 3 * usualGap)) return;
    notes.add(dates_[0].line,
              fmt::format("check its year, since it {} long {} every other {}", verb, side, noun));
  };
  doubtEnd(std::less(), "before");
  doubtEnd(std::greater(), "after");
}

}  // namespace lavex::files
