#pragma once

#include <cstddef>
#include <span>

#include "engine/collateral/bounds/effort.h"
#include "engine/model/state.h"

// Proven upper bounds over every outcome x that agrees with the determined indicators of `known`,
// from each family's bounds/stakes.h. Callers add the margin for integration error. A leg loses
//
//   liquidity * (log P_before(x) - log P_after(x))
namespace lavex {

// On the summed loss of one leg, or of a leg and its later opposite. Infinity where the family has
// no bound for a pair. Less `effort` loosens a pair's bound where that saves work.
double lossBound(std::span<const Leg> legs, const Roster& known, BoundEffort effort = {});

// On the summed loss of any legs, with this share of the most work that one bound may take.
// Infinity where the family has no such bound.
double summedLossBound(std::span<const Leg> legs, const Roster& known, double share);

// On -log P(x_scored | all the others), where the indicators from `firstScored` on are scored
// unless they are determined. With `closedOnly`, the open ones are left out.
double surpriseBound(const State& state, std::size_t firstScored, bool closedOnly = false);

}  // namespace lavex
