#pragma once

#include "engine/families/continuous/parameters.h"

// The displayed latent is y = mean + sd * z. That scale is derived from the curves and their
// anchors, so it moves only if most of the curves do.
namespace lavex::continuous {

// How far the scale's sd may stray from the opening one, either way.
inline constexpr double kScaleRatioMax = 50;

struct Vote {
  std::size_t indicator = 0;
  double weight = 0;
};

// The open indicators with a weight, made up to three by the last ones closed, with the largest
// weight cut to the second largest. Empty if there are not three.
std::vector<Vote> countedIndicators(const Roster& roster, std::span<const double> weights);

// y as a frame over z, less the opening mean. `inU` is medianScale() of a state with the same
// curves, or null.
Frame displayScale(const Parameters& parameters, const Frame* inU = nullptr);

// The weighted medians over the open curves, in u. A drag leaves them alone. Needs isDraggable().
//
//   scale = median(slope / anchor.slope)      shift = median((height - anchor.height) / slope)
Frame medianScale(const Parameters& parameters);

bool isDraggable(const Parameters& parameters);

// How far a ratio to the opening sd lies outside the range, as a number that grows from 0.
double excessOf(double ratio);
double scaleExcess(const Parameters& parameters);
// False if going to `after` takes the scale out of its range, or further out.
bool keepsScale(const Parameters& before, const Parameters& after);

// The anchor of an indicator that joins with this curve in z. At the price p, its weight is
// |loading| * sqrt(p * (1 - p)).
Anchor anchorOf(const Response& response, double loading, const Frame& scale);

}  // namespace lavex::continuous
