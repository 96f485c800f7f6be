#pragma once

#include "engine/collateral/bounds/bracket.h"
#include "engine/model/mixture.h"

namespace lavex {

// In values read: about 60 ms.
inline constexpr double kRivalWorkMax = 3e8;

// A proven bound on log P_numerator(x) - log P_denominator(x) over all outcomes, for two mixtures
// on the same nodes. It covers each node of the numerator with the rival nodes at which the
// denominator could explain the outcome instead. Unlike a cone it copes with likelihoods that have
// several peaks. It is infinite where the nodes are too many, since each keeps a sum for every
// other.
Bracket boundByRivals(const Mixture& numerator, const Mixture& denominator,
                      double work = kRivalWorkMax);

}  // namespace lavex
