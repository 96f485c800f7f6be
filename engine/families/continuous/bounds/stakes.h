#pragma once

#include "engine/collateral/bounds/effort.h"
#include "engine/model/state.h"

// This family's part of engine/collateral/loss_bounds.h. docs/contributors/bounds.md has the
// proofs.
namespace lavex::continuous {

double boundLeg(const Leg& leg, const Roster& known);
double boundPair(const Leg& first, const Leg& second, const Roster& known, BoundEffort effort);
double boundLegs(std::span<const Leg> legs, const Roster& known, double share);
double boundSurprise(const State& state, std::size_t firstScored, bool closedOnly);

}  // namespace lavex::continuous
