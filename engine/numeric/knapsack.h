#pragma once

#include <cstdint>
#include <span>

namespace lavex {

// One way to fill a slot. At node k it is worth plus[k] - minus[k].
struct KnapsackChoice {
  const double* plus = nullptr;
  const double* minus = nullptr;
  double size = 0;
};

// Many multiple-choice knapsacks at once, one per node: pick one choice per slot, with sizes that
// sum to at least `sizeMin`, for the greatest worth. Writes an upper bound on each, by Lagrangian
// duality, or the exact optimum when `sizeMin` is minus infinity.
//
// `slotEnds` holds the index one past each slot's last choice. Where no pick reaches `sizeMin`,
// the bounds mean nothing.
void boundKnapsacks(std::span<const KnapsackChoice> choices,
                    std::span<const std::uint32_t> slotEnds, double sizeMin,
                    std::span<double> bounds);

}  // namespace lavex
