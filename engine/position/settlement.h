#pragma once

#include <optional>
#include <vector>

#include "engine/model/state.h"

namespace lavex {

// How a market ended, for paying its legs. Questions that are settled at a price make that a
// mixture of real outcomes, and a leg is paid its mean payoff over them.
class Settlement {
 public:
  // Every indicator of `last` is final, and has its price if it needs one. With several prices, the
  // outcomes are kPriceUnits fixed draws from the market's belief, re-ranked so that each answer
  // comes up exactly as often as its price says.
  explicit Settlement(const State& last);
  explicit Settlement(Outcome outcome) : outcomes_{std::move(outcome)}, weights_{1} {}

  const std::vector<Outcome>& outcomes() const { return outcomes_; }
  const std::vector<double>& weights() const { return weights_; }

  // The mean of log P(x) under the model of an earlier state of the market.
  double logProbability(const State& state) const;
  double payoff(const Leg& leg) const;

 private:
  std::vector<Outcome> outcomes_;
  std::vector<double> weights_;
  RosterPtr roster_;
};

}  // namespace lavex
