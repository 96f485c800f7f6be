#pragma once

#include <cstdint>

#include "engine/position/position.h"

// docs/netting.md has the method and its proofs, and docs/selling.md the work limits.
namespace lavex {

// Why a position is netted, which decides how much work that is worth.
enum class Occasion : std::uint8_t {
  // For every holder at once. Bets stay at their stakes while no question has become final since.
  resolution,
  sale,
  // Its holder asked for nothing else, so what was sold out earlier is netted once more.
  request
};

// Like worstLossOf(), but looser where a tight one would take longer than it is worth.
Money roughLossOf(const Leg& leg, const Roster& known);

// A proven bound on the loss of all the legs of a position that onModels() gave, charges included.
// Negative where a profit is certain.
Money provenLoss(const Position& position, const State& now, Occasion occasion);

}  // namespace lavex
