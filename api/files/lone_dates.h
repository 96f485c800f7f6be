#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "api/files/notes.h"

namespace lavex::files {

// A mistyped year moves a date by more than this.
inline constexpr double kYearSlipDaysMin = 300;

// Finds a date that lies far before or after all the others of its column.
class LoneDates {
 public:
  void add(double day, std::size_t line) { dates_.push_back({day, line}); }

  // Like "check its year, since it ended long before every other poll".
  void doubt(std::string_view verb, std::string_view noun, Notes& notes);

 private:
  struct Date {
    double day = 0;
    std::size_t line = 0;
  };

  std::vector<Date> dates_;
};

}  // namespace lavex::files
