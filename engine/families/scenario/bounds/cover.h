#pragma once

#include <cstddef>
#include <vector>

#include "engine/families/scenario/bounds/class_mixture.h"

namespace lavex::scenarios {

// A proof that top <= r * bottom for every outcome. Each scenario of the top is given a share of
// each scenario of the bottom, and is covered by a weighted geometric mean of its shares, which
// splits question by question. Any shares and any exponents give a valid r; improve() looks for
// better ones. docs/contributors/scenario-bounds.md has the proof.
class Cover {
 public:
  // Both mixtures must outlive it. `guess` is about the size of the bound.
  Cover(const ClassMixture& top, const ClassMixture& bottom, double guess);

  // One round of search. Returns a proven bound on log(top / bottom).
  double improve();
  // An outcome near the worst case of the scenario that is hardest to cover.
  Outcome witness() const;

 private:
  // The covering of one scenario of the top.
  struct Claim {
    // Its share of each bottom scenario, and that scenario's exponent in the geometric mean.
    PerScenario shares{};
    PerScenario exponents{};
    // The largest log ratio to that mean. Shares are in proportion to pull * exponent.
    double excess = 0;
    double pull = 1;
    // Its worst case, with answers relaxed to mixes of categories: for each live question, the top
    // scenario's log probability and then each bottom scenario's.
    std::vector<double> point;
    PerScenario bottomLogs{};
    Outcome leaning;
  };

  struct Pick {
    int category = 0;
    double value = 0;
  };

  std::size_t closestTo(std::size_t scenario) const;
  Pick worstAnswer(std::size_t scenario, std::size_t question, const PerScenario& exponents) const;
  void start(std::size_t scenario, double othersShare);
  PerScenario tangentOf(const Claim& claim) const;
  void maximize(std::size_t scenario);
  double excessOf(std::size_t scenario) const;
  double share();

  const ClassMixture* top_;
  const ClassMixture* bottom_;
  std::vector<std::size_t> live_;
  std::vector<Claim> claims_;
};

}  // namespace lavex::scenarios
