#pragma once

#include <compare>
#include <string>
#include <vector>

#include "tools/modelling/score/labels.h"

namespace lavex::score {

// A condition on one column: "state=OH|PA", "playoff!=1", "date>=2016-10-01". It compares numbers
// as numbers, dates as dates, and anything else as labels.
class Filter {
 public:
  Filter(const std::string& condition, const files::Table& table);

  bool passes(std::size_t row);

 private:
  std::partial_ordering compare(const files::Cell& cell, const std::string& value) const;

  const files::Table& table_;
  std::size_t column_ = 0;
  std::string relation_;
  std::vector<std::string> values_;
  Memo<bool> verdicts_;
};

}  // namespace lavex::score
