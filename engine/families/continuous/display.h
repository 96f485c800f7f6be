#pragma once

#include "engine/families/continuous/belief.h"
#include "engine/model/state.h"

// What State shows of a continuous market.
namespace lavex::continuous {

// Pages draw a latent from -4 to 4 standard deviations.
std::vector<double> drawnOffsets();

// All but the loadings. `price` is that of a yes/no question, where the caller has it already.
IndicatorView indicatorView(const Posterior& z, const TiltedResponse& question,
                            const Indicator& indicator, Detail detail,
                            std::optional<double> price = {});

// Of these responses to z, displayed as `y`. For yes/no ones, with P = F(slope * z + b):
//
//   signal = sum |slope| * F'(slope * z + b)      noise = sqrt(sum P * (1 - P))
std::vector<SignalPoint> signalCurve(std::span<const Response> responses, const Frame& y);

View viewOf(const Belief& belief, Detail detail);
SignalToNoise signalToNoiseOf(const Belief& belief);
Mixture posteriorMixture(const Belief& belief, const Condition& given, Fineness fineness);

}  // namespace lavex::continuous
