#pragma once

#include <vector>

#include "engine/collateral/bounds/slopes.h"

namespace lavex {

// The logs of three integrands f0, f1 and f2, each less that of a fourth, f3.
struct LogRatios {
  std::vector<double> firstBefore;
  std::vector<double> firstAfter;
  std::vector<double> secondBefore;
};

// A proven bound on log(Z0 Z2 / (Z1 Z3)), where Z is an integrand's sum, for any f3 with these
// slopes. It is at most `ceiling`. docs/contributors/netting.md has the proof.
double boundProduct(const Slopes& slopes, const LogRatios& ratios, double ceiling);

}  // namespace lavex
