#pragma once

#include <memory>
#include <vector>

#include "engine/families/scenario/state.h"

namespace lavex::scenarios {

// A tilted scenario market's belief is a scenario market too: each tilt multiplies the weights by
// its factor, and the odds of the answers within each scenario. Whatever people see or move is
// worked out on that one.
class Tilted {
 public:
  // `earlier` is that of another state of the market, or null. It only saves time.
  Tilted(const ScenarioState& model, const Tilted* earlier);

  const ScenarioState& shown() const { return *shown_; }
  // For each scenario, log sum_c P(c | scenario) * weight(c). Empty for a question without a tilt.
  std::span<const double> logFactors(std::size_t indicator) const;

  struct Untilted {
    Parameters parameters;
    // False if a question stopped at a hard limit.
    bool isExact = true;
  };
  // The parameters under which the same tilts show `target`, an edit of shown().
  Untilted modelFor(const ScenarioState& target) const;

 private:
  Tilts tilts_;
  Parameters model_;
  std::vector<std::shared_ptr<const std::vector<double>>> logFactors_;
  ScenarioStatePtr shown_;
};

}  // namespace lavex::scenarios
