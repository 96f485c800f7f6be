#include "engine/model/binned.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// P(the value is in `category` or above) at each node.
void fillAtLeast(Line line, double sharpness, int categories, int category,
                 std::span<const double> nodes, std::span<double> out) {
  if (category == 0 || category == categories) {
    std::ranges::fill(out, category == 0 ? 1.0 : 0.0);
  } else {
    evaluateCurve(Link::probit, {line.slope, line.intercept - sharpness * (category - 1)}, nodes,
                  out);
  }
}

void subtractWithFloor(std::span<double> row, std::span<const double> above, int categories) {
  const double floor = kFloorMass / categories;
  for (std::size_t k = 0; k < row.size(); ++k) {
    row[k] = floor + (1 - kFloorMass) * (row[k] - above[k]);
  }
  takeLogs(row);
}

// The ends and the middle of a category.
Range rangeOfCategory(const Answers& answers, Category category) {
  if (answers.kind == AnswerKind::ordered) {
    const double level = category;
    return {level, level, level};
  }
  const int low = std::max(category - 1, 0);
  const int high = std::min<int>(category, answers.bins);
  return {answers.valueAt((low + high) / 2.0), answers.edge(low), answers.edge(high)};
}

}  // namespace

double probabilityOf(const Estimate& estimate) {
  const double* probability = std::get_if<double>(&estimate);
  if (probability == nullptr) refuseField("probability", "is needed for a yes/no question");
  requireBetween("probability", *probability, kProbabilityMin, kProbabilityMax);
  return *probability;
}

double checkedPosition(const Answers& answers, double value, std::string_view field) {
  if (answers.logarithmic && value <= 0) {
    refuseField(field, fmt::format("must be above 0 on a log axis, not {}", value));
  }
  const double position = answers.positionOf(value);
  if (std::abs(position) <= 10 * kSpreadMax) return position;
  refuseField(field, fmt::format("is too far outside the question's range: {}", value));
}

Location locationOf(const Answers& answers, const Estimate& estimate) {
  const Range* range = std::get_if<Range>(&estimate);
  if (range == nullptr) refuseField("median", "is needed, with low and high, for this question");
  const double median = checkedPosition(answers, range->median, "median");
  const double low = checkedPosition(answers, range->low, "low");
  const double high = checkedPosition(answers, range->high, "high");
  if (low > median) refuseField("low", "must not be above the median");
  if (high < median) refuseField("high", "must not be below the median");
  const double spread = (high - low) / (2 * kRangeHalfWidth);
  if (spread < kSpreadMin || spread > kSpreadMax) {
    refuseField("high", fmt::format("must be {:.2g} to {:.0f} bins above low, not {:.3g}",
                                    2 * kRangeHalfWidth * kSpreadMin,
                                    2 * kRangeHalfWidth * kSpreadMax, high - low));
  }
  return {median, spread};
}

Range rangeOf(const Answers& answers, Location location) {
  const double halfWidth = kRangeHalfWidth * location.spread;
  return {answers.valueAt(location.median), answers.valueAt(location.median - halfWidth),
          answers.valueAt(location.median + halfWidth)};
}

void showResolution(const Indicator& indicator, IndicatorView& view) {
  const Answers& answers = indicator.answers;
  const bool hasPrice = indicator.price && !indicator.price->empty();
  if (indicator.value == kLeftOut && !hasPrice) return;
  std::vector<double> prices(answers.categories());
  for (int c = 0; c < answers.categories(); ++c) {
    prices[c] = hasPrice ? (*indicator.price)[c] / double{kPriceUnits} : c == indicator.value;
  }
  if (answers.isYesNo()) {
    view.estimate = prices[kYes];
  } else {
    view.estimate = hasPrice ? rangeOf(answers, quantilesOf(prices))
                             : rangeOfCategory(answers, indicator.value);
  }
  if (!view.categories.empty()) view.categories = std::move(prices);
}

void fillBinnedRows(Line line, double sharpness, int categories, std::span<const double> nodes,
                    std::span<double> rows) {
  fillLogBins({line, sharpness, categories, kFloorMass}, nodes, rows);
}

void addBinnedRow(Line line, double sharpness, int categories, Category category,
                  std::span<const double> nodes, std::span<double> sum) {
  std::vector<double> row(nodes.size());
  std::vector<double> above(nodes.size());
  fillAtLeast(line, sharpness, categories, category, nodes, row);
  fillAtLeast(line, sharpness, categories, category + 1, nodes, above);
  subtractWithFloor(row, above, categories);
  addScaled(sum, 1, row);
}

}  // namespace lavex
