#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace lavex {

// Where a worst case lies: at most `bound`, which is proven, and about `reached` at least.
struct Bracket {
  double bound = std::numeric_limits<double>::infinity();
  double reached = -std::numeric_limits<double>::infinity();

  bool isWithin(double slack) const {
    return std::isfinite(bound) && bound - reached <= slack * std::abs(bound);
  }
  void narrow(const Bracket& other) {
    bound = std::min(bound, other.bound);
    reached = std::max(reached, other.reached);
  }
};

}  // namespace lavex
