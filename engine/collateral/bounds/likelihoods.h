#pragma once

#include <span>
#include <vector>

#include "engine/model/mixture.h"

namespace lavex {

// log P(x) for many outcomes at once. `outcomes` holds one after another, each with a category
// (or kLeftOut) for every indicator of the mixture.
std::vector<double> logProbabilities(const Mixture& mixture, std::span<const Category> outcomes);

}  // namespace lavex
