#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/modelling/learn/frame.h"

// Statistics of what a group, such as a team, recorded at strictly earlier times.
namespace lavex::learn {

enum class Statistic : std::uint8_t { lag, change, mean, spread, minimum, maximum };

// One group's known values, oldest first.
struct History {
  std::vector<double> times;
  std::vector<double> values;
};

// A quantity that is followed through time. A row has one side for each column of groups, such as
// the home and the away team, and a group keeps its history from one side to another.
struct Trail {
  // None if the whole table is one group.
  std::vector<std::string> groups;
  // The quantity of each side.
  std::vector<std::string> columns;
  // Whether the second side records 1 minus its column, as the loser of the first side's win.
  bool isOpposed = false;
  // By the key of the group's label.
  std::map<std::string, History> histories;

  // Records the frame's values, in place of any that their groups had at the same times.
  void extend(const Frame& frame);
  void keepLatest(std::size_t count);

  // For each row. `length` is the number of values that the statistic covers, or how far a lag
  // reaches back.
  std::vector<double> statistics(const Frame& frame, std::size_t side, Statistic statistic,
                                 std::size_t length) const;
};

}  // namespace lavex::learn
