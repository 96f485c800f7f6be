#include "engine/model/binned.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <numeric>
#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// P(the value is in `category` or above) at each node.
void fillAtLeast(const FlooredBins& bins, int category, std::span<const double> nodes,
                 std::span<double> out) {
  if (category == 0 || category == bins.categories) {
    std::ranges::fill(out, category == 0 ? 1.0 : 0.0);
    return;
  }
  const double intercept = bins.line.intercept - bins.sharpness * bins.cut(category - 1);
  evaluateCurve(Link::probit, {bins.line.slope, intercept}, nodes, out);
}

// The ends and the middle of a category.
Range rangeOfCategory(const Answers& answers, Category category) {
  if (answers.hasLevels()) {
    const double level = category;
    return {level, level, level};
  }
  const int low = answers.isBelow(category) ? category : category - 1;
  const int high = answers.isAbove(category) ? category - 1 : category;
  return {answers.valueAt((low + high) / 2.0), answers.edge(low), answers.edge(high)};
}

}  // namespace

double probabilityOf(const Estimate& estimate) {
  const double* probability = std::get_if<double>(&estimate);
  if (probability == nullptr) refuseField("probability", "is needed for a yes/no question");
  requireBetween("probability", *probability, kProbabilityMin, kProbabilityMax);
  return *probability;
}

Distribution checkedDistribution(const Answers& answers, Distribution given) {
  if (std::ssize(given) != answers.categories()) {
    const int tails = answers.categories() - answers.bins;
    refuseField(
        "distribution",
        fmt::format("must have one entry for each of the {} answers{}, not {}",
                    answers.categories(),
                    tails == 0 ? "" : " (the bins, and a tail at each end that is not closed)",
                    given.size()));
  }
  for (const double entry : given) {
    if (entry >= 0 && entry <= 1) continue;
    refuseField("distribution", fmt::format("must hold probabilities from 0 to 1, not {}", entry));
  }
  const double sum = std::accumulate(given.begin(), given.end(), 0.0);
  if (std::abs(sum - 1) > kSumSlack + 1e-12) {
    refuseField("distribution", fmt::format("must sum to 1, not {:.6g}", sum));
  }
  const auto isRare = [sum](double entry) { return entry < kAnswerProbabilityMin * sum; };
  double left = 1;
  double others = 0;
  for (const double entry : given) isRare(entry) ? left -= kAnswerProbabilityMin : others += entry;
  for (double& entry : given) entry = isRare(entry) ? kAnswerProbabilityMin : entry * left / others;
  return given;
}

std::string_view estimateField(const Answers& answers) {
  if (answers.isYesNo()) return "probability";
  return answers.isChoice() ? "distribution" : "median";
}

double checkedPosition(const Answers& answers, double value, std::string_view field) {
  if (answers.isChoice())
    refuseField(field, "does not apply to a choice, whose answers have no order");
  if (answers.isBeyondClosedEnd(value)) {
    refuseField(field, fmt::format("must not be {}, where the question's range is closed",
                                   value < answers.min ? "below min" : "above max"));
  }
  if (answers.logarithmic && value <= 0) {
    refuseField(field, fmt::format("must be above 0 on a log axis, not {}", value));
  }
  const double position = answers.positionOf(value);
  if (std::abs(position) <= 10 * kSpreadMax) return position;
  refuseField(field, fmt::format("is too far outside the question's range: {}", value));
}

Location locationOf(const Answers& answers, const Estimate& estimate) {
  if (std::holds_alternative<Distribution>(estimate)) {
    refuseField("distribution",
                "cannot be set by this move, as the question's shape is fixed: use news or buy");
  }
  if (answers.isChoice()) refuseField("distribution", "is needed for a choice");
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
  const bool showsBin = !hasPrice && !answers.isYesNo() && !answers.isChoice();
  view.estimate = showsBin ? rangeOfCategory(answers, indicator.value)
                           : estimateFrom(prices, answers, indicator.cuts, indicator.form);
  if (!view.categories.empty()) view.categories = std::move(prices);
}

void addBinnedRow(const FlooredBins& bins, Category category, std::span<const double> nodes,
                  std::span<double> sum) {
  std::vector<double> row(nodes.size());
  std::vector<double> above(nodes.size());
  fillAtLeast(bins, category, nodes, row);
  fillAtLeast(bins, category + 1, nodes, above);
  const double floor = bins.floorMass / bins.categories;
  for (std::size_t k = 0; k < row.size(); ++k) {
    row[k] = floor + (1 - bins.floorMass) * (row[k] - above[k]);
  }
  takeLogs(row);
  addScaled(sum, 1, row);
}

}  // namespace lavex
