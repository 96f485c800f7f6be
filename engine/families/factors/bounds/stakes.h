#pragma once

#include <array>

#include "engine/families/factors/bounds/flow.h"
#include "engine/families/factors/parameters.h"

// Proven bounds per unit of liquidity. docs/creators/factors.md has the proofs.
namespace lavex::factors {

// On log P_before(x) - log P_after(x), given the determined indicators of `known`.
double boundLoss(const Parameters& before, const Parameters& after, const Roster& known,
                 FlowNetworkCache& cache);

// On the summed loss of the legs from state 0 to 1 and from 2 to 3. Infinity if there is none.
double boundRoundTrip(const std::array<const Parameters*, 4>& states, const Roster& known);

// State::surpriseBound(). Infinity if every method takes too much memory.
double boundSurprise(const Parameters& parameters, std::size_t firstScored, bool closedOnly);

}  // namespace lavex::factors
