#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/state.h"

namespace lavex {

// The most by which the highest total may exceed the lowest.
inline constexpr std::int64_t kTotalSpanMax = 20'000;

struct TotalDistribution {
  std::int64_t lowest = 0;
  // Of the totals `lowest`, `lowest + 1` and so on.
  std::vector<double> probabilities;

  double mean() const;
  double atLeast(std::int64_t total) const;
};

// The exact distribution of a weighted total, with one weight per indicator. A yes/no question
// adds its weight if YES, an ordered one its weight times its level, and one that is N/A nothing.
// Refuses a weight other than 0 on a number or date, as "weights[2]".
TotalDistribution weightedTotal(const State& state, std::span<const std::int64_t> weights,
                                const Condition& given = {});

}  // namespace lavex
