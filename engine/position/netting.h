#pragma once

#include <cstdint>

#include "engine/position/position.h"

// docs/selling.md has the method, its proofs and its work limits.
namespace lavex {

enum class Effort : std::uint8_t {
  // For a sale that other traders wait behind.
  quick,
  // For every holder, after each resolution.
  routine,
  full,
  // The same, and what was sold out earlier is netted once more.
  exhaustive
};

// A proven bound on one leg's loss, margin included, given the final indicators of `known`.
Money worstLossOf(const Leg& leg, const Roster& known);

// The same, but looser where a tight one would take longer than it is worth.
Money roughLossOf(const Leg& leg, const Roster& known, Effort effort);

// The same for a whole position. Negative where a profit is certain.
Money provenLoss(const Position& position, const State& now, Effort effort);

}  // namespace lavex
