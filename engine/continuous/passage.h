#pragma once

#include "engine/continuous/parameters.h"

namespace lavex::continuous {

// A leg, as its two states' parameters.
struct Passage {
  const Parameters& before;
  const Parameters& after;
  double liquidity;
};

}  // namespace lavex::continuous
