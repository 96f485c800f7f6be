#pragma once

#include "engine/model/state.h"

// This family's part of loss_bounds.h. docs/contributors/factor-bounds.md has the proofs.
namespace lavex::factors {

double boundLeg(const Leg& leg, const Roster& known);
double boundPair(const Leg& first, const Leg& second, const Roster& known);
double boundSurprise(const State& state, std::size_t firstScored, bool closedOnly);

}  // namespace lavex::factors
