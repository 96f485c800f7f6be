#pragma once

#include <span>

#include "engine/families/factors/belief.h"

// How indicators join a factor market.
namespace lavex::factors {

Parameters openingParameters(const FactorTerms& latent, const RosterPtr& roster,
                             std::span<const IndicatorTerms> indicators);

// `roster` is the belief's, with one more indicator at the end.
Parameters extendedParameters(const Belief& belief, Roster roster, const Forecast& forecast);

}  // namespace lavex::factors
