#include "engine/model/answers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"

namespace lavex {
namespace {

constexpr double kAxisValueMax = 1e100;
// In bins. It keeps a value typed as an edge, such as 0.3 or 8, from slipping into the bin below.
constexpr double kEdgeTolerance = 1e-9;

}  // namespace

int Answers::categories() const {
  if (isYesNo()) return 2;
  return hasLevels() ? bins : bins + (closedMin ? 0 : 1) + (closedMax ? 0 : 1);
}

void Answers::validate() const {
  if (isYesNo()) return;
  if (hasLevels()) {
    if (bins < 3 || bins > kBinsMax) {
      refuseField("levels", fmt::format("must number 3 to {}, not {}{}", kBinsMax, bins,
                                        bins == 2 ? ": ask a yes/no question instead" : ""));
    }
    if (closedMin || closedMax) refuseField("levels", "have no ends to close");
    return;
  }
  requireBetween("bins", bins, 1, kBinsMax);
  if (categories() < 3) {
    refuseField("bins",
                fmt::format("must be at least {} with {} closed, not {}", 3 - categories() + bins,
                            closedMin && closedMax ? "both ends" : "an end", bins));
  }
  requireBetween("min", min, -kAxisValueMax, kAxisValueMax);
  requireBetween("max", max, -kAxisValueMax, kAxisValueMax);
  if (logarithmic && min < 1 / kAxisValueMax) {
    refuseField("min", fmt::format("must be above 0 on a log axis, not {}", min));
  }
  if (max - min <= 1e-9 * std::max({std::abs(min), std::abs(max), 1 / kAxisValueMax})) {
    refuseField("max", fmt::format("must be above min ({}), not {}", min, max));
  }
}

Category Answers::categoryOf(double value) const {
  requireBetween("outcome", value, -kAxisValueMax, kAxisValueMax);
  if (hasLevels()) {
    requireBetween("outcome", value, 0, bins - 1);
    if (value != std::floor(value)) refuseField("outcome", "must be one of the question's levels");
    return static_cast<Category>(value);
  }
  if (value < min) return 0;
  if (value > max) return static_cast<Category>(categories() - 1);
  // Dates are whole milliseconds, and the one before an edge belongs below it.
  const double tolerance = kind == AnswerKind::date ? 1e-13 : kEdgeTolerance;
  const int bin = static_cast<int>(positionOf(value) + binsBelow() + tolerance);
  return static_cast<Category>(1 - binsBelow() + std::min(bin, bins - 1));
}

double Answers::edge(int index) const {
  const int bin = index + binsBelow();
  if (!hasLevels() && (bin == 0 || bin == bins)) return bin == 0 ? min : max;
  return valueAt(index);
}

double Answers::positionOf(double value) const {
  if (hasLevels()) return value - 0.5;
  if (logarithmic) return bins * std::log(value / min) / std::log(max / min) - binsBelow();
  return bins * (value - min) / (max - min) - binsBelow();
}

double Answers::valueAt(double position) const {
  if (hasLevels()) return position + 0.5;
  const double bin = position + binsBelow();
  const double value = logarithmic
                           ? std::clamp(min * std::pow(max / min, bin / bins), 1e-300, 1e300)
                           : min + (max - min) * bin / bins;
  return isBeyondClosedEnd(value) ? std::clamp(value, min, max) : value;
}

}  // namespace lavex
