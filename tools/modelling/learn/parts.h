#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tools/modelling/learn/inputs.h"

// Cuts rows that are in order of time. Rows of one moment always stay together.
namespace lavex::learn {

struct Parts {
  RowRange training;
  RowRange tuning;
  RowRange calibration;
  RowRange test;

  // What the final models are fitted to.
  RowRange fitted() const { return {0, tuning.last}; }
  RowRange beforeTest() const { return {0, test.first}; }
};

// The test part starts at the time `testFrom`, or else holds the last `testShare` of the rows.
Parts cutIntoParts(const std::vector<double>& times, double testShare,
                   std::optional<double> testFrom);

// Up to `count` stretches of about equal size.
std::vector<RowRange> cutEvenly(const std::vector<double>& times, RowRange range,
                                std::size_t count);

// All rows before `last`, or about the latest `rowsMax` of them.
RowRange rowsBefore(const std::vector<double>& times, std::size_t last,
                    std::optional<std::size_t> rowsMax);

}  // namespace lavex::learn
