#pragma once

#include <cstddef>
#include <span>

#include "engine/families/factors/curve.h"

namespace lavex::factors {

// One indicator's curve in two coordinates.
struct Match {
  Curve inU;
  Curve inZ;
  double weight = 0;
};

// The frame that best carries the curves from u to z, by median regression: where most of the
// weight agrees on one, the rest has no say. Turning or stretching z turns or stretches the result
// alike. For latents with separate questions it gives each the weighted medians of a lone latent.
Frame fitFrame(std::span<const Match> matches, std::size_t dimensions);

}  // namespace lavex::factors
