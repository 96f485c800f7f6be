#include <algorithm>
#include <array>
#include <cmath>

#include "engine/collateral/loss_bounds.h"
#include "engine/families/families.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/random_scenarios.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {
namespace {

using workload::ScenarioBet;

// Any that makes a leg.
ScenarioBet anyBet(workload::Random& random) {
  const auto kind = static_cast<ScenarioBet>(random.below(workload::kScenarioBets));
  return kind == ScenarioBet::news ? anyBet(random) : kind;
}

Leg legOf(workload::Random& random, const StatePtr& state, ScenarioBet kind) {
  return {state, state->plan(workload::randomScenarioMove(random, *state, kind), 1).after};
}

// The roster some time later: a few more questions have ended, some as N/A.
Roster later(workload::Random& random, StatePtr state, double share) {
  const Outcome answers = workload::randomOutcome(random, *state, 0.3);
  for (std::size_t i = 0; i < state->size(); ++i) {
    if (!state->roster()[i].isFinal() && random.chance(share))
      state = state->withStatus(i, Status::final, answers[i]);
  }
  return state->roster();
}

TEST_CASE("a small market's stake is the worst case, closed questions included") {
  workload::Random random(3);
  for (int trial = 0; trial < casesOr(300); ++trial) {
    INFO("trial ", trial);
    const StatePtr state = workload::randomScenarioMarket(
        random, 2 + random.below(4),
        {.unresolved = 4, .resolved = random.below(3), .binnedShare = 0.2, .bins = 2},
        random.below(4));
    const std::array legs{legOf(random, state, anyBet(random))};
    const Roster known = later(random, legs[0].after, trial % 2 * 0.3);
    const double worst = bruteForceLoss(legs, known);
    CHECK_NEAR(lossBound(legs, known), worst, 1e-10);
  }
}

TEST_CASE("a larger market's stake is never below the worst case, and stays near it") {
  workload::Random random(4);
  std::vector<double> ratios;
  for (int trial = 0; trial < casesOr(400); ++trial) {
    INFO("trial ", trial);
    const bool binned = trial % 4 == 3;
    const std::size_t pending = trial % 4 == 1 ? 1 + random.below(4) : 0;
    const std::size_t scenarios = random.chance(0.1) ? 16 : 2 + random.below(5);
    const ScenarioBet kind = anyBet(random);
    if (scenarios == 16 && kind == ScenarioBet::proposal) continue;
    const StatePtr state = workload::randomScenarioMarket(random, scenarios,
                                                          {.unresolved = binned ? 5U : 13U,
                                                           .resolved = random.below(3),
                                                           .binnedShare = binned ? 1.0 : 0,
                                                           .bins = 5},
                                                          pending);
    const std::array legs{legOf(random, state, kind)};
    const double bound = lossBound(legs, state->roster());
    const double worst = workload::worstLossFound(random, legs, state->roster());
    CHECK(bound >= worst - 1e-11);
    if (scenarios == 2 && kind == ScenarioBet::weights) CHECK(bound <= 1.01 * worst);
    ratios.push_back(bound / worst);
  }
  std::ranges::sort(ratios);
  CHECK(ratios[ratios.size() / 2] < 1.02);
  CHECK(ratios[ratios.size() * 99 / 100] < 1.5);
}

TEST_CASE("a bet and its later opposite are never bounded below their worst case") {
  workload::Random random(5);
  std::vector<double> freed;
  for (int trial = 0; trial < casesOr(200); ++trial) {
    INFO("trial ", trial);
    const StatePtr state = workload::randomScenarioMarket(
        random, 2 + random.below(3), {.unresolved = 8, .resolved = 1}, random.below(3));
    const Step step =
        state->plan(workload::randomScenarioMove(random, *state, anyBet(random)), 1).step;
    const Leg bet{state, state->apply(step)};
    StatePtr now = legOf(random, bet.after, anyBet(random)).after;
    if (random.chance(0.3)) now = now->withStatus(4, Status::closed);
    if (random.chance(0.2)) now = now->withIndicator({.forecast = {0.3}});
    const double liquidity = random.chance(0.3) ? 3 : 1;
    const StatePtr sold = now->opposed(*state, step, 1 / liquidity);
    if (!sold) continue;
    const std::array legs{bet, Leg{now, sold, liquidity}};
    const Roster known = later(random, sold, trial % 2 * 0.2);
    const double bound = lossBound(legs, known);
    const double worst = workload::worstLossFound(random, legs, known);
    CHECK(bound >= worst - 1e-11);
    const double stake = lossBound(std::array{bet}, state->roster());
    if (worst < 0.9 * stake) freed.push_back((stake - bound) / (stake - worst));
  }
  std::ranges::sort(freed);
  CHECK(freed[freed.size() / 2] > 0.9);
}

TEST_CASE("deposits cover the most surprising outcome") {
  workload::Random random(6);
  for (int trial = 0; trial < casesOr(24); ++trial) {
    INFO("trial ", trial);
    const bool small = trial % 4 != 0;
    const StatePtr state = workload::randomScenarioMarket(
        random, 2 + random.below(5), {.unresolved = small ? 5U : 13U}, random.below(3));
    for (const std::size_t firstScored : {std::size_t{0}, state->size() - 1}) {
      double worst = 0;
      forEachOutcome(state->roster(), [&](const Outcome& outcome) {
        Outcome given = outcome;
        for (std::size_t i = firstScored; i < given.size(); ++i) {
          if (!state->roster()[i].isDetermined()) given[i] = kLeftOut;
        }
        worst = std::max(worst, state->logProbability(given) - state->logProbability(outcome));
      });
      const double bound = surpriseBound(*state, firstScored);
      CHECK(bound >= worst - 1e-11);
      CHECK(bound <= worst * (small ? 1 + 1e-10 : 1.2));
    }
  }
}

}  // namespace
}  // namespace lavex::testing
