#pragma once

#include <span>

#include "engine/position/position.h"

namespace lavex {

bool isSameState(const State& first, const State& second);

// A proven bound on one leg's loss, margin included, given the final indicators of `known`.
Money worstLossOf(const Leg& leg, const Roster& known);

// The same for the summed loss of `trades`, in credits. Negative where a profit is certain.
double provenLoss(std::span<const Trade> trades, const Roster& known);

}  // namespace lavex
