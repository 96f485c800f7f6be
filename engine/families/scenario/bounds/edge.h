#pragma once

#include "engine/families/scenario/bounds/class_mixture.h"

namespace lavex::scenarios {

// A proven bound on the sum of two ratios over every outcome. Where the evidence may
// weigh the scenarios in any way, that sum peaks with all the weight on two of them, so it tries
// each pair. Infinity unless all four mixtures have the same number of scenarios.
double edgeBound(const Ratio& first, const Ratio& second);

}  // namespace lavex::scenarios
