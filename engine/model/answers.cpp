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
  return kind == AnswerKind::ordered ? bins : bins + 2;
}

void Answers::validate() const {
  if (isYesNo()) return;
  if (kind == AnswerKind::ordered) {
    if (bins < 3 || bins > kBinsMax) {
      refuseField("levels", fmt::format("must number 3 to {}, not {}", kBinsMax, bins));
    }
    return;
  }
  requireBetween("bins", bins, 1, kBinsMax);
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
  if (kind == AnswerKind::ordered) {
    requireBetween("outcome", value, 0, bins - 1);
    if (value != std::floor(value)) refuseField("outcome", "must be one of the question's levels");
    return static_cast<Category>(value);
  }
  if (value < min) return 0;
  if (value > max) return static_cast<Category>(bins + 1);
  // Dates are whole milliseconds, and the one before an edge belongs below it.
  const double tolerance = kind == AnswerKind::date ? 1e-13 : kEdgeTolerance;
  const int bin = static_cast<int>(positionOf(value) + tolerance);
  return static_cast<Category>(1 + std::min(bin, bins - 1));
}

double Answers::edge(int index) const {
  if (kind != AnswerKind::ordered && (index == 0 || index == bins)) return index == 0 ? min : max;
  return valueAt(index);
}

double Answers::positionOf(double value) const {
  if (kind == AnswerKind::ordered) return value - 0.5;
  if (logarithmic) return bins * std::log(value / min) / std::log(max / min);
  return bins * (value - min) / (max - min);
}

double Answers::valueAt(double position) const {
  if (kind == AnswerKind::ordered) return position + 0.5;
  if (logarithmic) return std::clamp(min * std::pow(max / min, position / bins), 1e-300, 1e300);
  return min + (max - min) * position / bins;
}

}  // namespace lavex
