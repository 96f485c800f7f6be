#pragma once

#include <cstddef>
#include <optional>

#include "engine/model/state.h"

namespace lavex::scoring {

// How well a state forecast the indicators that it had not seen resolved, leaving out those that
// were settled at a price.
struct StateScore {
  std::size_t questions = 0;
  // The log probability of what happened, given the evidence so far.
  double logScore = 0;
  // The same with the prices taken as independent.
  double independentLogScore = 0;
  // The mean over the yes/no questions.
  std::optional<double> brier;

  // What the latent added.
  double logBayesFactor() const { return logScore - independentLogScore; }
};

// `last` is the market's roster with every indicator final.
StateScore scoreState(const State& state, const Roster& last);

}  // namespace lavex::scoring
