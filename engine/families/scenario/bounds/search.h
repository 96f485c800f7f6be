#pragma once

#include <vector>

#include "engine/families/scenario/bounds/class_mixture.h"

namespace lavex::scenarios {

// The worst case lies between these.
struct Bracket {
  // Reached at an outcome.
  double found = 0;
  double proven = 0;

  // Whether `proven` is above `found` by at most this share of it.
  bool isWithin(double gap) const;
};

struct Effort {
  // In table entries read, of which a million take about a quarter of a millisecond. With 0, each
  // scenario is only looked at by itself.
  double work = 0;
  // The search stops at a bracket this tight.
  double gap = 0;
};

// Brackets the largest sum of one or two ratios over every outcome.
Bracket bracketWorstCase(std::vector<Ratio> ratios, Effort effort);

}  // namespace lavex::scenarios
