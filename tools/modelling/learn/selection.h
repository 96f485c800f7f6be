#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/scoring/comparison.h"

namespace lavex::learn {

scoring::Forecasts forecastsOf(std::span<const double> probabilities,
                               std::span<const float> outcomes);

// Whether the first forecaster's Brier score is lower beyond chance.
bool isBetter(const scoring::Comparison& comparison);

// The first of the forecasters that the one with the lowest Brier score does not beat beyond
// chance.
std::size_t simplestUnbeaten(const std::vector<scoring::Losses>& simplestFirst);

}  // namespace lavex::learn
