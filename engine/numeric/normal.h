#pragma once

#include <array>
#include <cstddef>

// The standard normal distribution, and log-odds, one value at a time.
namespace lavex {

inline constexpr double kLogSqrtTwoPi = 0.91893853320467274178;

double normalDensity(double t);
double normalCdf(double t);
double normalQuantile(double probability);

double logOdds(double probability);
double logistic(double logOdds);

// For x >= 0, normalCdf(-x) = exp(-x^2 / 2) * p(y) / (x + kTailPivot), where p is a polynomial in
// y = (x - kTailPivot) / (x + kTailPivot). Unlike erfc, that form has a logarithm in the far tail.
inline constexpr double kTailPivot = 5;
inline constexpr std::size_t kTailTerms = 22;
// The coefficients of p, lowest power first, good to about 1e-15.
const std::array<double, kTailTerms>& normalTailPolynomial();

}  // namespace lavex
