#pragma once

#include "engine/families/continuous/bounds/envelope.h"
#include "engine/families/continuous/side.h"

namespace lavex::continuous {

// A proven bound on log P_numerator(x) - log P_denominator(x) over the unknown outcomes x. The
// denominator has every indicator that the numerator has. docs/contributors/bounds.md lists the
// methods.
double boundLogRatio(const Side& numerator, const Side& denominator, EnvelopeCache& cache);

// The same for a leg's loss per unit of liquidity, given the finals of `known`.
double boundLoss(const Parameters& before, const Parameters& after, const Roster& known,
                 EnvelopeCache& cache);

}  // namespace lavex::continuous
