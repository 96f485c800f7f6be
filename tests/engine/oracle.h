#pragma once

#include <functional>
#include <span>

#include "engine/model/state.h"

namespace lavex::testing {

// log P(x) for an opening continuous market, straight from its terms: a fine grid, long doubles and
// the C library, with none of the engine's numerics.
double oracleLogProbability(const ModelTerms& terms, std::span<const Category> outcome);

// Calls `visit` with every outcome that `known` still allows.
void forEachOutcome(const Roster& known, const std::function<void(const Outcome&)>& visit);

// The greatest summed loss of `legs` without their charges, by scoring those outcomes one at a
// time.
double bruteForceLoss(std::span<const Leg> legs, const Roster& known);

}  // namespace lavex::testing
