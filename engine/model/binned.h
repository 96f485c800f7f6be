#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include "engine/model/roster.h"
#include "engine/model/terms.h"
#include "engine/model/view.h"
#include "engine/numeric/link.h"

// Indicators of every kind but yes/no: a normal value, scored by the category it falls in.
// Positions are those of Answers: edge j lies at j.
namespace lavex {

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

// Whether a range's two halves differ in width by more than rounding.
inline bool isLopsided(double below, double above) {
  return std::abs(above - below) > 1e-6 * (above + below);
}

// The probability that a yes/no estimate gives. Refuses a range, and a value past the limits.
double probabilityOf(const Estimate& estimate);

// The probabilities that a distribution stands for: they sum to 1, and none is much below
// kAnswerProbabilityMin. Refuses one of the wrong length or sum.
Distribution checkedDistribution(const Answers& answers, Distribution given);

// The field in which such a question's estimate is given.
std::string_view estimateField(const Answers& answers);

// Refuses another kind of estimate, a range out of order, and one that the axis cannot show.
Location locationOf(const Answers& answers, const Estimate& estimate);
// A single value's position. Refuses one that the axis cannot show.
double checkedPosition(const Answers& answers, double value, std::string_view field);

Range rangeOf(const Answers& answers, Location location);

// Replaces the estimate and the categories of a resolved indicator by its answer or its price.
void showResolution(const Indicator& indicator, IndicatorView& view);

// Adds log P(category | node) to `sum`.
void addBinnedRow(const FlooredBins& bins, Category category, std::span<const double> nodes,
                  std::span<double> sum);

}  // namespace lavex
