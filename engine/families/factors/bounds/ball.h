#pragma once

#include "engine/families/factors/side.h"

namespace lavex::factors {

// As flowBound(), for two sides with the same indicators, but with no lattice: the most that
// the top's integrand can exceed the bottom's in the ball that holds its weight. Loose, but finite.
// Callers add the margin for kBoundAccuracy.
double ballBound(const Side& top, const Side& bottom, const Frame& frame);

}  // namespace lavex::factors
