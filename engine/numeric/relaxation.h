#pragma once

#include <cstddef>
#include <span>

namespace lavex {

// Tables for relaxPicks() have a multiple of this many nodes.
inline constexpr std::size_t kRelaxedNodes = 32;

// A slot of a knapsack, which is filled with one of its choices. It has at least one.
struct RelaxedSlot {
  // Each choice's worth at each node, choice after choice.
  std::span<const double> worths;
  // Where its choices start among the sizes.
  std::size_t firstChoice = 0;
};

// Lagrangian relaxation at a given multiplier. At each node, writes the greatest and the least sum
// of worth - multiplier * size over all ways to fill the slots.
void relaxPicks(std::span<const RelaxedSlot> slots, std::span<const double> sizes,
                double multiplier, std::span<double> most, std::span<double> least);

}  // namespace lavex
