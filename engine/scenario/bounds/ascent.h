#pragma once

#include <span>

#include "engine/scenario/bounds/blend.h"

namespace lavex::scenarios {

// The ratios' sum at an outcome that is reached from this one by changing one answer at a time for
// the worse. It proves nothing, but tells a search when its bound is close enough.
double ascend(std::span<const Ratio> ratios, Outcome outcome);

}  // namespace lavex::scenarios
