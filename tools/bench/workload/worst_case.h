#pragma once

#include <span>

#include "engine/model/state.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::workload {

// The yardstick for bounds: the greatest summed loss of `legs` over the outcomes that `known`
// allows, without their charges. It is exact up to about 260,000 outcomes, and beyond that the best
// of many searches, which proves nothing.
double worstLossFound(Random& random, std::span<const Leg> legs, const Roster& known);

}  // namespace lavex::workload
