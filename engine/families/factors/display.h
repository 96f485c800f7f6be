#pragma once

#include "engine/families/factors/belief.h"
#include "engine/model/state.h"

// What State shows of a factor market.
namespace lavex::factors {

View viewOf(const Belief& belief, Detail detail);
SignalToNoise signalToNoiseOf(const Belief& belief);
Mixture posteriorMixture(const Belief& belief, const Condition& given, Fineness fineness);

}  // namespace lavex::factors
