#pragma once

#include "engine/families/continuous/belief.h"

// How indicators join a continuous market.
namespace lavex::continuous {

// Refuses an opening mean or sd that no latent may have, within `field`.
void requireAxis(const std::string& field, double mean, double sd);

// The curve of this slope that shows `estimate` under `z`. Where evenly spaced cut points
// cannot, `indicator` gets those that do: edge j is cut where the value exceeds it as often as
// asked.
Curve openingCurve(const Posterior& z, Link link, double slope, const Estimate& estimate,
                   Indicator& indicator);

Parameters openingParameters(const ContinuousTerms& latent, const RosterPtr& roster,
                             const std::vector<IndicatorTerms>& indicators);

// `roster` is the belief's, with one more indicator at the end.
Parameters extendedParameters(const Belief& belief, Roster roster, const Forecast& forecast);

}  // namespace lavex::continuous
