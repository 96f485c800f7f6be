#pragma once

#include <compare>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/labels.h"

namespace lavex::files {

// A condition on one column: "state=OH|PA", "playoff!=1", "date>=2016-10-01". It compares numbers
// as numbers, dates as dates, and anything else as labels.
class Filter {
 public:
  // `flag` names the condition in refusals.
  Filter(const std::string& condition, std::string flag, const Table& table);

  bool passes(std::size_t row);
  // Notes each value after = or != that none of the rows so far has, since it may be mistyped.
  void doubtAbsentValues(Notes& notes) const;

 private:
  std::partial_ordering compare(const Cell& cell, const std::string& value) const;

  const Table& table_;
  std::string flag_;
  std::size_t column_ = 0;
  std::string relation_;
  std::vector<std::string> values_;
  std::set<std::string> valuesSeen_;
  Memo<bool> verdicts_;
};

}  // namespace lavex::files
