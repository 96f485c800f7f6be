#include "engine/collateral/bounds/slopes.h"

#include <algorithm>
#include <numeric>

#include "engine/collateral/bounds/cone.h"
#include "engine/numeric/vector.h"

namespace lavex {

Slopes Slopes::any(std::size_t nodes) {
  constexpr double kSteepest = std::numeric_limits<double>::infinity();
  return {std::vector<double>(nodes - 1, -kSteepest), std::vector<double>(nodes - 1, kSteepest)};
}

Slopes Slopes::mirrored() const {
  Slopes result{{hi.rbegin(), hi.rend()}, {lo.rbegin(), lo.rend()}};
  for (double& step : result.lo) step = -step;
  for (double& step : result.hi) step = -step;
  return result;
}

double Slopes::boundQuotient(std::span<const double> above, std::span<const double> below,
                             double ceiling) const {
  Cone cone{lo, hi, {above.begin(), above.end()}};
  addScaled(cone.logRatio, -1, below);
  for (std::size_t k = 0; k < lo.size(); ++k) {
    cone.lo[k] += above[k + 1] - above[k];
    cone.hi[k] += above[k + 1] - above[k];
  }
  return boundCone(cone, -std::numeric_limits<double>::infinity(), ceiling).bound;
}

LogShape::LogShape(std::span<const double> steps) : logs(steps.size() + 1) {
  std::partial_sum(steps.begin(), steps.end(), logs.begin() + 1);
  peak = std::ranges::max_element(logs) - logs.begin();
  const double top = logs[peak];
  for (double& value : logs) value -= top;
}

}  // namespace lavex
