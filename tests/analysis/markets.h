#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include "engine/families/families.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/random_factors.h"
#include "tools/bench/workload/random_scenarios.h"

namespace lavex::testing {

// One market of each family, with the first question closed and the fifth resolved. Only the
// market with two latents has a sixth, which is settled at a price.
inline std::vector<StatePtr> smallMarkets(double binnedShare = 0.25) {
  workload::Random random(11);
  const workload::MarketShape shape{
      .unresolved = 4, .resolved = 1, .binnedShare = binnedShare, .bins = 3};
  workload::MarketShape logit = shape;
  logit.link = Link::logit;
  std::vector<StatePtr> markets{workload::randomMarket(random, shape),
                                workload::randomMarket(random, logit),
                                workload::randomScenarioMarket(random, 3, shape)};
  const StatePtr factors = workload::randomFactorMarket(
      random, 2, {.unresolved = 6, .binnedShare = binnedShare, .bins = 3});
  markets.push_back(factors->withStatus(4, Status::final, 1)->withStatus(5, Status::final));
  for (StatePtr& market : markets) market = market->withStatus(0, Status::closed);
  return markets;
}

// Calls `visit` with each outcome that agrees with the evidence, and its probability given that.
inline void forEachFuture(const State& state,
                          const std::function<void(const Outcome&, double)>& visit) {
  // A question that is settled at a price is no evidence, and is left out.
  std::map<Outcome, double> futures;
  forEachOutcome(state.roster(), [&](Outcome outcome) {
    const double probability = std::exp(state.logScore(outcome));
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      if (state.roster()[i].price) outcome[i] = kLeftOut;
    }
    futures[outcome] += probability;
  });
  for (const auto& [outcome, probability] : futures) visit(outcome, probability);
}

inline double chanceOf(const State& state, std::size_t indicator, Category category) {
  double chance = 0;
  forEachFuture(state, [&](const Outcome& outcome, double probability) {
    if (outcome[indicator] == category) chance += probability;
  });
  return chance;
}

// Independent questions but for a latent, as in the rules: P(YES | z) = Phi(a z + b).
inline StatePtr plainMarket(std::size_t size, double probability, double loading) {
  return openState({ContinuousTerms{},
                    std::vector<IndicatorTerms>(size, {.forecast = {probability, {loading}}})});
}

}  // namespace lavex::testing
