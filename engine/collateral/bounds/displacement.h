#pragma once

#include <functional>
#include <span>

#include "engine/collateral/bounds/slopes.h"

// How far each quantile of one distribution g can lie above the same quantile of another, f, on
// the same equally spaced nodes. docs/contributors/netting.md has the proof.
namespace lavex {

// For a displacement h, writes at each k from max(0, -h) on a bound on g's step at k + h less f's
// step at k, for as long as both steps exist.
using StepExcess = std::function<void(int h, std::span<double> excess)>;

// Lowers each reach[k] to a node where g's distribution function is proven to be at least f's at
// k. It tries about `trials` displacements, where `weights` say that they matter most.
void lowerReach(const Slopes& f, const Slopes& g, const StepExcess& excessAt,
                std::span<const double> weights, int trials, std::span<int> reach);

}  // namespace lavex
