#pragma once

#include <functional>

namespace lavex {

// A function's value and derivative at one point.
struct Tangent {
  double value = 0;
  double derivative = 0;
};

// Where a rising function crosses 0 in [low, high], or the nearer end if it does not. Both are
// good to about 1e-13. The first is Newton's method from `guess`, and the second needs no
// derivative.
double newtonRoot(const std::function<Tangent(double)>& rising, double guess, double low,
                  double high);
double bracketedRoot(const std::function<double(double)>& rising, double low, double high);

}  // namespace lavex
