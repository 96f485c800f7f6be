#pragma once

#include <span>

namespace lavex {

struct Weighted {
  double value = 0;
  double weight = 0;
};

// The midpoint of the lower and the upper weighted median. Reorders `values`.
double weightedMedian(std::span<Weighted> values);

}  // namespace lavex
