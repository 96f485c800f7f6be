#include "engine/numeric/knapsack.h"

#include <cmath>
#include <vector>

#include "engine/core/checkpoint.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/knapsack.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

// A full pick. At the multiplier m, the dual function is at least worth + m * spare.
struct Pick {
  Vec worth;
  Vec spare;
};

struct Knapsacks {
  std::span<const KnapsackChoice> choices;
  std::span<const std::uint32_t> slotEnds;
  double sizeMin;
  // One vector per choice.
  const double* worths;

  // The pick that maximizes worth + multiplier * size.
  HWY_INLINE Pick best(Vec multiplier) const {
    Pick pick{splat(0), splat(-sizeMin)};
    std::uint32_t choice = 0;
    for (const std::uint32_t end : slotEnds) {
      Vec worth = load(worths + choice * kLanes, kLanes);
      Vec size = splat(choices[choice].size);
      Vec top = hn::MulAdd(multiplier, size, worth);
      for (++choice; choice < end; ++choice) {
        const Vec otherWorth = load(worths + choice * kLanes, kLanes);
        const Vec otherSize = splat(choices[choice].size);
        const Vec other = hn::MulAdd(multiplier, otherSize, otherWorth);
        const auto better = other > top;
        top = hn::Max(top, other);
        worth = hn::IfThenElse(better, otherWorth, worth);
        size = hn::IfThenElse(better, otherSize, size);
      }
      pick = {pick.worth + worth, pick.spare + size};
    }
    return pick;
  }

  // Every multiplier gives a bound. The next one is where the tangents on either side cross.
  HWY_INLINE Vec bound() const {
    constexpr int kRounds = 5;
    constexpr double kMultiplierMax = 1e3;
    Pick small = best(splat(0));
    Vec lowest = small.worth;
    if (hn::AllTrue(Tag(), small.spare >= splat(0))) return lowest;
    Pick large = best(splat(kMultiplierMax));
    for (int round = 0; round < kRounds; ++round) {
      const Vec crossing =
          (small.worth - large.worth) / hn::Max(large.spare - small.spare, splat(1e-300));
      const Vec multiplier = hn::Min(hn::Max(crossing, splat(0)), splat(kMultiplierMax));
      const Pick pick = best(multiplier);
      lowest = hn::Min(lowest, hn::MulAdd(multiplier, pick.spare, pick.worth));
      const auto fits = pick.spare >= splat(0);
      large = {hn::IfThenElse(fits, pick.worth, large.worth),
               hn::IfThenElse(fits, pick.spare, large.spare)};
      small = {hn::IfThenElse(fits, small.worth, pick.worth),
               hn::IfThenElse(fits, small.spare, pick.spare)};
    }
    return lowest;
  }
};

void boundKnapsacksKernel(std::span<const KnapsackChoice> choices,
                          std::span<const std::uint32_t> slotEnds, double sizeMin,
                          std::span<double> bounds) {
  std::vector<double> worths(choices.size() * kLanes);
  const Knapsacks knapsacks{choices, slotEnds, sizeMin, worths.data()};
  for (std::size_t k = 0; k < bounds.size(); k += kLanes) {
    const std::size_t left = bounds.size() - k;
    for (std::size_t c = 0; c < choices.size(); ++c) {
      store(load(choices[c].plus + k, left) - load(choices[c].minus + k, left),
            worths.data() + c * kLanes, kLanes);
    }
    store(knapsacks.bound(), bounds.data() + k, left);
  }
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(boundKnapsacksKernel);

void boundKnapsacks(std::span<const KnapsackChoice> choices,
                    std::span<const std::uint32_t> slotEnds, double sizeMin,
                    std::span<double> bounds) {
  checkpoint(choices.size());
  HWY_DYNAMIC_DISPATCH(boundKnapsacksKernel)(choices, slotEnds, sizeMin, bounds);
}

}  // namespace lavex
#endif
