#pragma once

#include <cmath>

#include "tools/bench/workload/random_markets.h"

namespace lavex::simulation {

// All of a simulation's chance, so that its seed replays it.
class Random : public workload::Random {
 public:
  using workload::Random::Random;

  double logUniform(double low, double high) {
    return std::exp(uniform(std::log(low), std::log(high)));
  }

  template <typename Items>
  const auto& oneOf(const Items& items) {
    return items[below(items.size())];
  }
};

}  // namespace lavex::simulation
