#pragma once

#include "engine/model/mixture.h"

namespace lavex {

// A proven lower bound on log P(x) over all outcomes x of the indicators that have rows.
double leastLogProbability(const Mixture& mixture);

}  // namespace lavex
