#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tools/modelling/fit/design.h"

namespace lavex::fit {

// The trapezoid rule for independent standard normal factors, cut to a ball.
struct Lattice {
  // With these steps, or wider ones if that would take more than about `nodesMax`. A `shifted`
  // lattice lies half a step further, where the rule's error has the opposite sign.
  Lattice(std::vector<double> steps, bool shifted, std::size_t nodesMax);

  std::size_t size() const { return logWeights.size(); }

  // By factor, then by node.
  std::vector<std::vector<double>> axes;
  std::vector<double> logWeights;
};

}  // namespace lavex::fit
