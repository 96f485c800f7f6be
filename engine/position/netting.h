#pragma once

#include "engine/position/position.h"

// docs/selling.md has the method, its proofs and its work limits.
namespace lavex {

// A proven bound on one leg's loss, margin included, given the final indicators of `known`.
Money worstLossOf(const Leg& leg, const Roster& known);

// The same, but looser where it is small and a tight one would take long.
Money roughLossOf(const Leg& leg, const Roster& known);

// The same for a whole position. Negative where a profit is certain. Its pairs share the effort of
// at most `searchesMax` full searches.
Money provenLoss(const Position& position, const State& now, double searchesMax);

}  // namespace lavex
