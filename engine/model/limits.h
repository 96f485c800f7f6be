#pragma once

#include <cstddef>

#include "engine/numeric/link.h"

namespace lavex {

inline constexpr double kProbabilityMin = 1e-6;
inline constexpr double kProbabilityMax = 1 - kProbabilityMin;
// What a distribution's rarer answers are raised to. Half of it is the least floor, beside which
// the rounding of a bin's probability stays within errorMargin().
inline constexpr double kAnswerProbabilityMin = 1e-4;
// Percentages that were rounded, such as three of 33%, need not sum to exactly 1.
inline constexpr double kSumSlack = 0.02;
inline constexpr double kLoadingMax = 0.99;
// A weaker indicator has no say in the displayed scale.
inline constexpr double kLoadingCountedMin = 0.1;
inline constexpr std::size_t kIndicatorsMax = 2000;
// Over all of a market's indicators; a yes/no question has two.
inline constexpr std::size_t kCategoriesMax = 24'000;
inline constexpr std::size_t kScenariosMax = 16;
inline constexpr std::size_t kFactorsMax = 3;

}  // namespace lavex
