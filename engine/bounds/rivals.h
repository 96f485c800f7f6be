#pragma once

#include "engine/model/mixture.h"

namespace lavex {

// A proven bound on log P_numerator(x) - log P_denominator(x) over all outcomes, for two mixtures
// on the same nodes. It adds up each node's greatest share of the ratio, allowing for the rival
// nodes at which the denominator could explain the outcome instead. That overcounts by a few
// units, but unlike a cone it copes with likelihoods that have several peaks. It is infinite
// where the nodes are too many, since each keeps a count for every other.
double boundByRivals(const Mixture& numerator, const Mixture& denominator);

}  // namespace lavex
