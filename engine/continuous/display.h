#pragma once

#include "engine/continuous/belief.h"
#include "engine/model/state.h"

// What State shows of a continuous market.
namespace lavex::continuous {

View viewOf(const Belief& belief, Detail detail);
SignalToNoise signalToNoiseOf(const Belief& belief);
Mixture posteriorMixture(const Belief& belief, const Condition& given, Fineness fineness);

}  // namespace lavex::continuous
