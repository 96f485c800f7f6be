#pragma once

#include "engine/families/continuous/parameters.h"

namespace lavex::continuous {

// A leg, as its two states' parameters.
struct LegParameters {
  const Parameters& before;
  const Parameters& after;
  double liquidity;
};

}  // namespace lavex::continuous
