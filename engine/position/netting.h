#pragma once

#include <cstdint>

#include "engine/position/position.h"

// docs/netting.md has the method and its proofs, and docs/selling.md the work limits.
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

// Like worstLossOf(), but looser where a tight one would take longer than it is worth.
Money roughLossOf(const Leg& leg, const Roster& known, Effort effort);

// A proven bound on the loss of a whole position. Negative where a profit is certain.
Money provenLoss(const Position& position, const State& now, Effort effort);

}  // namespace lavex
