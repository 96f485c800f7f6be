#pragma once

#include "engine/collateral/bounds/effort.h"
#include "engine/families/continuous/bounds/leg_parameters.h"

namespace lavex::continuous {

// A proven bound on the summed loss of two legs, over every outcome that `known` allows.
// It is tight where one leg opposes the other. Infinity where its tables would not fit.
double boundRoundTrip(const LegParameters& first, const LegParameters& second, const Roster& known,
                      BoundEffort effort);

}  // namespace lavex::continuous
