#include "engine/scoring/rolling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/scoring/statistics.h"

namespace lavex::scoring {
namespace {

constexpr std::size_t kRollingPointsMax = 200;
constexpr double kFalseAlarmChance = 0.01;

// What a difference of two means must pass, either way, in its standard errors.
struct DriftLimits {
  double worse;
  double better;
};

// Losses have a long upper tail, so the normal limit is moved by the first Cornish-Fisher term.
DriftLimits driftLimits(double z, double skewness, double window, double earlier) {
  const double skewnessOfDifference = skewness * (1 / (window * window) - 1 / (earlier * earlier)) /
                                      std::pow(1 / window + 1 / earlier, 1.5);
  const double shift = skewnessOfDifference * (z * z - 1) / 6;
  return {z + std::max(shift, 0.0), -z + std::min(shift, 0.0)};
}

}  // namespace

std::size_t defaultWindow(std::size_t events) { return std::max<std::size_t>(events / 20, 30); }

std::vector<RollingPoint> rollingLoss(std::span<const double> losses, std::size_t window) {
  if (window < 2 || window > losses.size()) return {};
  std::vector<double> sums(losses.size() + 1);
  std::partial_sum(losses.begin(), losses.end(), sums.begin() + 1);
  const double centre = mean(losses);
  const double sd = std::sqrt(variance(losses));
  double cubes = 0;
  for (const double loss : losses) cubes += (loss - centre) * (loss - centre) * (loss - centre);
  const double skewness = cubes / (static_cast<double>(losses.size()) * sd * sd * sd);

  const std::size_t room = losses.size() - window;
  const std::size_t count = std::min(kRollingPointsMax, room * 8 / window + 1);
  const double z = criticalZ(kFalseAlarmChance / static_cast<double>(count));
  std::vector<RollingPoint> points;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t start = count == 1 ? room : room * index / (count - 1);
    const auto size = static_cast<double>(window);
    const auto earlier = static_cast<double>(start);
    RollingPoint point{start + window - 1, (sums[start + window] - sums[start]) / size};
    // Below this sd the losses differ only by rounding.
    if (start >= window && sd > 1e-9) {
      const double errors =
          (point.loss - sums[start] / earlier) / (sd * std::sqrt(1 / size + 1 / earlier));
      const DriftLimits limits = driftLimits(z, skewness, size, earlier);
      if (errors > limits.worse) point.drift = Drift::worse;
      if (errors < limits.better) point.drift = Drift::better;
    }
    points.push_back(point);
  }
  return points;
}

}  // namespace lavex::scoring
