#include "engine/numeric/roots.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

namespace lavex {

constexpr int kRootIterationsMax = 200;

// Boost's Newton iteration throws where a tail underflows; this one bisects instead.
double newtonRoot(const std::function<Tangent(double)>& rising, double guess, double low,
                  double high) {
  double x = std::clamp(guess, low, high);
  for (int iteration = 0; iteration < kRootIterationsMax && high - low > 1e-14; ++iteration) {
    const Tangent tangent = rising(x);
    (tangent.value < 0 ? low : high) = x;
    const double next = x - tangent.value / tangent.derivative;
    // Convergence is quadratic, so a step this small leaves an error of about its square.
    if (std::abs(next - x) < 1e-7) return next;
    x = next > low && next < high ? next : (low + high) / 2;
  }
  return x;
}

double bracketedRoot(const std::function<double(double)>& rising, double low, double high) {
  const double atLow = rising(low);
  if (atLow >= 0) return low;
  const double atHigh = rising(high);
  if (atHigh <= 0) return high;
  std::uintmax_t iterations = kRootIterationsMax;
  const auto [left, right] = boost::math::tools::toms748_solve(
      rising, low, high, atLow, atHigh,
      [](double a, double b) { return b - a <= 1e-13 * (1 + std::abs(a)); }, iterations);
  return (left + right) / 2;
}

}  // namespace lavex
