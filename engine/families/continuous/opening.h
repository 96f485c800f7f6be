#pragma once

#include "engine/families/continuous/belief.h"

// How indicators join a continuous market.
namespace lavex::continuous {

// Refuses an opening mean or sd that no latent may have, within `field`.
void requireAxis(const std::string& field, double mean, double sd);

Parameters openingParameters(const ContinuousTerms& latent, RosterPtr roster,
                             const std::vector<IndicatorTerms>& indicators);

// `roster` is the belief's, with one more indicator at the end.
Parameters extendedParameters(const Belief& belief, RosterPtr roster, const Forecast& forecast);

}  // namespace lavex::continuous
