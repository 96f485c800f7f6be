#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/analysis/belief.h"

namespace lavex::analysis {

// Every outcome of the unresolved questions, if they are few enough to score one by one.
std::optional<std::vector<Outcome>> fewOutcomes(const Belief& belief);

// How many outcomes to draw where they are not.
std::size_t sampleCount(const Belief& belief);

// Log probabilities of many outcomes under one belief, for averages rather than for money: in a
// large market it drops the nodes that an outcome has already all but ruled out.
class Scorer {
 public:
  explicit Scorer(const Belief& belief) : belief_(&belief), logs_(belief.nodes()) {}

  void score(std::span<const Category> outcome);

  // Of the last outcome: log P(x).
  double logJoint() const { return logJoint_; }
  // Its log P(x, node), for the nodes from firstNode() on that still matter.
  std::span<const double> nodeLogs() const {
    return std::span(logs_).subspan(first_, end_ - first_);
  }
  std::size_t firstNode() const { return first_; }

 private:
  void narrow();

  const Belief* belief_;
  std::vector<double> logs_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  double logJoint_ = 0;
};

}  // namespace lavex::analysis
