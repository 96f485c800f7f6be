#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <optional>

namespace lavex::fit {

// Watches a column's numbers for a code such as 99 or -1 that surveys write for "no answer".
class MissingCodes {
 public:
  struct Found {
    double value = 0;
    // The first that has it.
    std::size_t row = 0;
  };

  void add(double number, std::size_t row);
  // A usual code that stands apart from the other numbers.
  std::optional<Found> suspect() const;

 private:
  struct Tally {
    std::size_t row = 0;
    std::size_t count = 0;
  };

  std::map<double, Tally> codes_;
  // Of the numbers that are no usual code.
  double least_ = HUGE_VAL;
  double most_ = -HUGE_VAL;
  std::size_t others_ = 0;
};

}  // namespace lavex::fit
