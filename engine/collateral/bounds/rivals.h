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
// other. With q_k node k's distribution over its rivals, and any claims p_k > 0:
//
//   bound = max_k [ M_k - log p_k + sum_j q_kj log s_j ]
//   M_k = max_x [ log f_k - sum_j q_kj log g_j ]      s_j = sum_k p_k q_kj
Bracket boundByRivals(const Mixture& numerator, const Mixture& denominator,
                      double work = kRivalWorkMax);

}  // namespace lavex
