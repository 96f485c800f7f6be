#include "engine/scoring/statistics.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>
#include <numeric>

namespace lavex::scoring {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentsT = boost::math::students_t_distribution<double, InDoubles>;

// The variance of the mean, with Bartlett's weights. Summing squared moving sums gives the weighted
// autocovariances in one pass, whatever the horizon.
double longRunMeanVariance(std::span<const double> values, double centre, std::size_t horizon) {
  double window = 0;
  double squares = 0;
  for (std::size_t end = 0; end + 1 < values.size() + horizon; ++end) {
    if (end < values.size()) window += values[end] - centre;
    if (end >= horizon) window -= values[end - horizon] - centre;
    squares += window * window;
  }
  const auto count = static_cast<double>(values.size());
  return squares / (static_cast<double>(horizon) * count * count);
}

}  // namespace

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double variance(std::span<const double> values) {
  const double centre = mean(values);
  const double squares =
      std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                            [centre](double value) { return (value - centre) * (value - centre); });
  return squares / static_cast<double>(values.size() - 1);
}

std::optional<Interval> meanInterval(std::span<const double> values,
                                     std::span<const std::size_t> clusterSizes) {
  if (values.size() < 2) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  const double centre = mean(values);
  double meanVariance = variance(values) / count;
  if (const auto clusters = static_cast<double>(clusterSizes.size()); clusters >= 2) {
    double squares = 0;
    for (std::size_t start = 0; const std::size_t size : clusterSizes) {
      squares +=
          std::pow(static_cast<double>(size) * (mean(values.subspan(start, size)) - centre), 2);
      start += size;
    }
    meanVariance = std::max(meanVariance, squares / (count * count) * clusters / (clusters - 1));
  }
  const double reach =
      quantile(StudentsT(count - 1), 1 - kSignificance / 2) * std::sqrt(meanVariance);
  return Interval{centre - reach, centre + reach};
}

Interval wilsonInterval(double frequency, double count) {
  const double z = criticalZ(kSignificance);
  const double pull = z * z / count;
  const double centre = (frequency + pull / 2) / (1 + pull);
  const double reach = z * std::sqrt((frequency * (1 - frequency) + pull / 4) / count) / (1 + pull);
  return {std::max(centre - reach, 0.0), std::min(centre + reach, 1.0)};
}

std::optional<TestResult> pairedT(std::span<const double> differences) {
  return dieboldMariano(differences, 1);
}

std::optional<TestResult> dieboldMariano(std::span<const double> differences, std::size_t horizon) {
  if (differences.size() < 2) return std::nullopt;
  const double centre = mean(differences);
  if (!std::isfinite(centre)) return std::nullopt;
  // Rounding alone must not tell two forecasters apart.
  constexpr double kRounding = 1e-12;
  if (std::abs(centre) < kRounding) return TestResult{};

  horizon = std::clamp<std::size_t>(horizon, 1, differences.size() - 1);
  const auto count = static_cast<double>(differences.size());
  const auto lags = static_cast<double>(horizon);
  const double correction = (count + 1 - 2 * lags + lags * (lags - 1) / count) / count;
  const double statistic =
      centre * std::sqrt(correction / longRunMeanVariance(differences, centre, horizon));
  if (std::isinf(statistic)) return TestResult{statistic, 0};
  return TestResult{statistic, 2 * cdf(StudentsT(count - 1), -std::abs(statistic))};
}

double criticalZ(double probability) {
  return -quantile(boost::math::normal_distribution<double, InDoubles>(), probability / 2);
}

}  // namespace lavex::scoring
