#pragma once

#include <cstddef>

#include "engine/position/position.h"

// docs/netting.md has the method and its proofs, and docs/selling.md the work limits.
namespace lavex {

// How hard to work on a position.
struct Effort {
  // A search is some 30 ms. Fewer are made where little is at stake.
  double searchesMax = 0;
  // With more legs, bounding them all at once is tighter than adding up pairs, or much quicker.
  std::size_t pairedLegsMax = 40;
  // Whether a sale's own loss may be bounded loosely, however large it is.
  bool isHurried = false;
  // Whether bets stay at their stakes while no question has become final since.
  bool keepsStakes = false;
  // Whether what was sold out earlier is netted once more.
  bool looksBack = false;
};

// For a sale that other traders wait behind, and for when that frees too little.
inline constexpr Effort kQuickEffort{.pairedLegsMax = 4, .isHurried = true};
inline constexpr Effort kBriskEffort{.searchesMax = 0.1, .pairedLegsMax = 8, .isHurried = true};
// For every holder, after each resolution.
inline constexpr Effort kRoutineEffort{.searchesMax = 0.2, .keepsStakes = true};
inline constexpr Effort kFullEffort{.searchesMax = 8};
inline constexpr Effort kExhaustiveEffort{.searchesMax = 8, .looksBack = true};

// Like worstLossOf(), but looser where a tight one would take longer than it is worth.
Money roughLossOf(const Leg& leg, const Roster& known, const Effort& effort);

// A proven bound on the loss of a whole position. Negative where a profit is certain.
Money provenLoss(const Position& position, const State& now, const Effort& effort);

}  // namespace lavex
