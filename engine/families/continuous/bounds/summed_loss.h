#pragma once

#include <span>

#include "engine/families/continuous/bounds/leg_parameters.h"

namespace lavex::continuous {

// A proven bound on the summed loss of any legs, over every outcome that `known` allows.
// A `share` of 1 allows some 30 ms. However small it is, a leg takes about 15 µs at 50
// questions. Infinity where even that would be too much work.
double boundSummedLoss(std::span<const LegParameters> legs, const Roster& known, double share);

}  // namespace lavex::continuous
