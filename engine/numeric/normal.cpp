#include "engine/numeric/normal.h"

#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

namespace lavex {
namespace {

using TailCoefficients = std::array<long double, kTailTerms>;

// exp(x^2 / 2) * normalCdf(-x); by Laplace's continued fraction where the two factors overflow.
long double scaledTail(long double x) {
  if (x < 8) return std::exp(x * x / 2) * std::erfc(x / std::numbers::sqrt2_v<long double>) / 2;
  long double denominator = x;
  for (int depth = 60; depth > 0; --depth) denominator = x + depth / denominator;
  return 1 / (denominator * std::sqrt(2 * std::numbers::pi_v<long double>));
}

// Chebyshev interpolation, then a change of basis to plain powers.
std::array<double, kTailTerms> fitTailPolynomial() {
  TailCoefficients powers{};
  TailCoefficients previous{0, 1};
  TailCoefficients chebyshev{1};
  for (std::size_t degree = 0; degree < kTailTerms; ++degree) {
    long double weight = 0;
    for (std::size_t node = 0; node < kTailTerms; ++node) {
      const long double angle = std::numbers::pi_v<long double> * (node + 0.5L) / kTailTerms;
      const long double x = kTailPivot * (1 + std::cos(angle)) / (1 - std::cos(angle));
      weight += scaledTail(x) * (x + kTailPivot) * std::cos(degree * angle);
    }
    weight *= (degree == 0 ? 1.0L : 2.0L) / kTailTerms;
    TailCoefficients next{};
    for (std::size_t power = 0; power < kTailTerms; ++power) {
      powers[power] += weight * chebyshev[power];
      next[power] = (power > 0 ? 2 * chebyshev[power - 1] : 0) - previous[power];
    }
    previous = chebyshev;
    chebyshev = next;
  }
  std::array<double, kTailTerms> rounded{};
  for (std::size_t power = 0; power < kTailTerms; ++power) rounded[power] = powers[power];
  return rounded;
}

}  // namespace

double normalDensity(double t) { return std::exp(-t * t / 2 - kLogSqrtTwoPi); }

double normalCdf(double t) { return std::erfc(-t / std::numbers::sqrt2) / 2; }

double normalQuantile(double probability) {
  namespace policies = boost::math::policies;
  using Policy = policies::policy<policies::promote_double<false>,
                                  policies::overflow_error<policies::ignore_error>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, Policy());
}

double logOdds(double probability) { return std::log(probability / (1 - probability)); }

double logistic(double logOdds) { return 1 / (1 + std::exp(-logOdds)); }

const std::array<double, kTailTerms>& normalTailPolynomial() {
  static const auto coefficients = fitTailPolynomial();
  return coefficients;
}

}  // namespace lavex
