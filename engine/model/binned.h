#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "engine/model/roster.h"
#include "engine/model/terms.h"
#include "engine/model/view.h"
#include "engine/numeric/link.h"

// Numeric, date and ordered indicators: a normal value, scored by the category it falls in.
// Positions are those of Answers: edge j lies at j.
namespace lavex {

// This share of the probability is spread evenly over the categories, so stakes stay moderate.
inline constexpr double kFloorMass = 0.01;
// A range's ends are this many standard deviations from a normal value's median.
inline constexpr double kRangeHalfWidth = 1.2815515655446004;
inline constexpr double kRangeTail = 0.1;
// Limits on a value's standard deviation, in positions.
inline constexpr double kSpreadMin = 1e-3;
inline constexpr double kSpreadMax = 1e4;

// A range in positions: its median, and the standard deviation of a normal with its width.
struct Location {
  double median = 0;
  double spread = 1;
};

// The probability that a yes/no estimate gives. Refuses a range, and a value past the limits.
double probabilityOf(const Estimate& estimate);

// Refuses a probability, a range out of order, and one that the axis cannot show.
Location locationOf(const Answers& answers, const Estimate& estimate);
// A single value's position. Refuses one that the axis cannot show.
double checkedPosition(const Answers& answers, double value, std::string_view field);

Range rangeOf(const Answers& answers, Location location);

// Replaces the estimate and the categories of a resolved indicator by its answer or its price.
void showResolution(const Indicator& indicator, IndicatorView& view);

// Writes log P(category | node), category after category, for a value that lies above edge j
// with probability normalCdf(line.at(node) - sharpness * j), before the floor.
void fillBinnedRows(Line line, double sharpness, int categories, std::span<const double> nodes,
                    std::span<double> rows);

// Adds one of those rows to `sum`.
void addBinnedRow(Line line, double sharpness, int categories, Category category,
                  std::span<const double> nodes, std::span<double> sum);

}  // namespace lavex
