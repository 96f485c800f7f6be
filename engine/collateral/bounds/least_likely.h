#pragma once

#include "engine/model/mixture.h"

namespace lavex {

// A proven lower bound on log P(x) over all outcomes x of the indicators that have rows. It
// enumerates few outcomes. For many it takes the greater of Jensen's bound and
//
//   log sum_k weight_k * prod_i min_c P(c | k)
double leastLogProbability(const Mixture& mixture);

}  // namespace lavex
