#pragma once

#include "engine/families/continuous/passage.h"
#include "engine/model/state.h"

namespace lavex::continuous {

// A proven bound on the summed loss of two legs, over every outcome that `known` allows.
// It is tight where one leg opposes the other. Infinity where its tables would not fit.
double boundRoundTrip(const Passage& first, const Passage& second, const Roster& known,
                      BoundEffort effort);

}  // namespace lavex::continuous
