#pragma once

#include <cmath>
#include <cstddef>

namespace lavex {

// What a computed bound may be short by, in credits: the error of the integrals (4e-12 each) and
// of rounding, in the bound and again in the payoff.
inline double errorMargin(double liquidity, std::size_t indicators, double bound) {
  return liquidity * (1e-10 + 2e-12 * static_cast<double>(indicators)) + 1e-11 * std::abs(bound);
}

}  // namespace lavex
