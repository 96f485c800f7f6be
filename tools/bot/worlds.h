#pragma once

#include <span>
#include <vector>

#include "engine/model/state.h"

namespace lavex::bot {

// The outcomes that a belief is averaged over: all of them if they are few, and otherwise a sample
// with a fixed seed. No more questions end N/A in them.
class Worlds {
 public:
  explicit Worlds(const State& belief);

  // They sum to 1.
  std::span<const double> weights() const { return weights_; }
  // What a bet is paid on in each, for a state of the same market from now or earlier.
  std::vector<double> logScores(const State& state) const;

 private:
  RosterPtr roster_;
  // One after another.
  Outcome outcomes_;
  std::vector<double> weights_;
};

}  // namespace lavex::bot
