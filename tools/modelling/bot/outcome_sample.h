#pragma once

#include <span>
#include <vector>

#include "engine/analysis/belief.h"
#include "engine/model/shares.h"

namespace lavex::bot {

// The outcomes that a belief is averaged over: all of them if they are few, and otherwise a sample
// with a fixed seed. A question that is settled at a price has each answer about that often.
class OutcomeSample {
 public:
  explicit OutcomeSample(const State& belief);

  // They sum to 1.
  std::span<const double> weights() const { return weights_; }
  // log P in each, under the model of a state of the same market from now or earlier.
  std::vector<double> logProbabilities(const State& state) const;
  // What these shares pay in each.
  std::vector<double> payouts(const Shares& shares) const;

 private:
  void draw(const State& belief, const analysis::Belief& posterior);

  RosterPtr roster_;
  // One after another.
  Outcome outcomes_;
  std::vector<double> weights_;
};

}  // namespace lavex::bot
