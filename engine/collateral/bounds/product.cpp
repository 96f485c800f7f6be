#include "engine/collateral/bounds/product.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// exp(logFactor) times an integrand.
struct Multiple {
  const std::vector<double>& logs;
  double logFactor = 0;
};

std::vector<double> logSum(std::initializer_list<Multiple> terms) {
  std::vector<double> top(terms.begin()->logs.size(), -kNoLimit);
  for (const auto& [logs, logFactor] : terms) {
    for (std::size_t k = 0; k < top.size(); ++k) top[k] = std::max(top[k], logs[k] + logFactor);
  }
  std::vector<double> sum(top.size());
  for (const auto& [logs, logFactor] : terms) {
    std::vector<double> part = logs;
    addScaled(part, -1, top);
    exponentiate(part, logFactor, part);
    addScaled(sum, 1, part);
  }
  takeLogs(sum);
  addScaled(sum, 1, top);
  return sum;
}

// Z1 Z3 / Z0 is at least u Z3 + v Z1 - w Z0. These are the logs of u, v and w.
struct Plane {
  double u = 0;
  double v = 0;
  double w = 0;
};

double logMean(double one, double other) {
  return std::max(one, other) + std::log((1 + std::exp(-std::abs(one - other))) / 2);
}

// What rounding can take off a cone test on these ratios.
double roundingOf(const LogRatios& ratios) {
  double largest = 0;
  for (const auto* logs : {&ratios.firstBefore, &ratios.firstAfter, &ratios.secondBefore}) {
    for (const double value : *logs) largest = std::max(largest, std::abs(value));
  }
  return 1e-11 + 1e-14 * largest;
}

// The least r found for which Z2 / r + w Z0 <= u Z3 + v Z1 passes the cone test, in logs. It must
// pass by more than `rounding`: where w Z0 dwarfs Z2 / r, rounding alone could pass any r.
double boundByPlane(const Slopes& slopes, const LogRatios& ratios, const Plane& plane,
                    double rounding, double ceiling) {
  constexpr int kRounds = 3;
  const std::vector<double> zeros(ratios.firstAfter.size());
  const std::vector<double> below = logSum({{zeros, plane.u}, {ratios.firstAfter, plane.v}});
  const auto excessAt = [&](double logR) {
    const auto above = logSum({{ratios.secondBefore, -logR}, {ratios.firstBefore, plane.w}});
    return slopes.boundQuotient(above, below) + rounding;
  };
  double passed = ceiling;
  double atPassed = excessAt(passed);
  if (atPassed >= 0) return ceiling;
  // Z2 / r makes up about half of its side, so the excess falls about half as fast as log r rises.
  double slope = 0.5;
  for (int round = 0; round < kRounds; ++round) {
    const double trial = passed + 0.98 * atPassed / slope;
    if (!(trial < passed)) break;
    const double excess = excessAt(trial);
    slope = std::max((excess - atPassed) / (passed - trial), 0.05);
    if (excess <= 0) passed = trial, atPassed = excess;
  }
  return passed;
}

}  // namespace

double boundProduct(const Slopes& slopes, const LogRatios& ratios, double ceiling) {
  const auto& [zero, one, two] = ratios;
  const std::vector<double> three(zero.size());
  const double leastU = -slopes.boundQuotient(zero, one);
  const double mostU = slopes.boundQuotient(one, zero);
  const double leastV = -slopes.boundQuotient(zero, three);
  const double mostV = slopes.boundQuotient(three, zero);
  const Plane low{leastU, leastV, leastU + leastV};
  const Plane high{mostU, mostV, mostU + mostV};
  const Plane middle{logMean(low.u, high.u), logMean(low.v, high.v), logMean(low.w, high.w)};
  const double rounding = roundingOf(ratios);
  double bound = std::min(ceiling, slopes.boundQuotient(two, three) - leastU + rounding);
  for (const Plane& plane : {low, high, middle}) {
    bound = boundByPlane(slopes, ratios, plane, rounding, bound);
  }
  return bound;
}

}  // namespace lavex
