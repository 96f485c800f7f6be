#include <algorithm>
#include <array>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/loss_bounds.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tests/factors/conflict.h"
#include "tests/scenario/war.h"
#include "tools/bench/workload/random_factors.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {
namespace {

using workload::FactorBet;

// News makes no leg, so a price move stands in for it.
Move parameterMove(workload::Random& random, const State& state, int number) {
  const auto kind = static_cast<FactorBet>(number % workload::kFactorBets);
  return workload::randomFactorMove(random, state,
                                    kind == FactorBet::news ? FactorBet::price : kind);
}

Leg randomLeg(workload::Random& random, const StatePtr& state, int kind) {
  return {state, moved(state, parameterMove(random, *state, kind))};
}

double mostSurprising(const Mixture& given, const Mixture& all) {
  return enumerateMaximum(std::array{LogTerm{&given, 1}, LogTerm{&all, -1}});
}

TEST_CASE("a small market's stake is the worst case over every outcome") {
  workload::Random random(31);
  for (int trial = 0; trial < casesOr(workload::kFactorBets); ++trial) {
    INFO("trial ", trial);
    const StatePtr state =
        workload::randomFactorMarket(
            random, 2, {.unresolved = 7, .resolved = 2, .binnedShare = 0.1, .bins = 1})
            ->withStatus(6, Status::closed);
    const std::array legs{randomLeg(random, state, trial)};
    const Roster known =
        state->withStatus(0, Status::final, kNo)->withStatus(1, Status::final)->roster();
    const double slack = lossBound(legs, known) - bruteForceLoss(legs, known);
    CHECK(slack >= 0);
    CHECK(slack < 1e-7);
  }
}

TEST_CASE("a larger market's stake is never below enumeration") {
  workload::Random random(32);
  for (int trial = 0; trial < casesOr(120); ++trial) {
    INFO("trial ", trial);
    const bool binned = trial % 5 == 4;
    StatePtr state = workload::randomFactorMarket(random, trial % 20 == 0 ? 3 : 2,
                                                  {.unresolved = binned ? 10U : 13U,
                                                   .resolved = random.below(4),
                                                   .binnedShare = binned ? 0.4 : 0,
                                                   .bins = 2});
    if (random.chance(0.3)) state = state->withStatus(9, Status::closed);
    // Two bets in a row change many curves in different ways.
    std::array legs{randomLeg(random, state, trial)};
    if (random.chance(0.3))
      legs[0].after = randomLeg(random, legs[0].after, static_cast<int>(random.below(99))).after;
    CHECK(lossBound(legs, state->roster()) >=
          workload::worstLossFound(random, legs, state->roster()));
  }
}

TEST_CASE("at 50 questions a drag's stake is within a quarter of the worst case found") {
  workload::Random random(33);
  for (int kind = 0; kind <= static_cast<int>(FactorBet::cloud); ++kind) {
    const StatePtr state = workload::randomFactorMarket(random, 2, {.unresolved = 50});
    const std::array legs{randomLeg(random, state, kind)};
    const double ratio =
        lossBound(legs, state->roster()) / workload::worstLossFound(random, legs, state->roster());
    CHECK(ratio >= 1);
    CHECK(ratio <= 1.25);
  }
}

TEST_CASE("with evidence, where drags that widen miss that quarter, the worst is as the docs say") {
  // The markets of `lavex-bench factors`.
  workload::Random random(29);
  for (int trial = 0; trial < 24; ++trial) {
    const StatePtr state =
        workload::randomFactorMarket(random, 2, {.unresolved = 40, .resolved = 10});
    const std::array legs{
        randomLeg(random, state, trial % (static_cast<int>(FactorBet::cloud) + 1))};
    const double ratio =
        lossBound(legs, state->roster()) / workload::worstLossFound(random, legs, state->roster());
    CHECK(ratio >= 1);
    CHECK(ratio < 1.485);
  }
}

TEST_CASE("a stake does not depend on what was quoted before") {
  workload::Random random(34);
  const StatePtr state = workload::randomFactorMarket(random, 2, {.unresolved = 20});
  const auto stakeFrom = [](const StatePtr& from) {
    return lossBound(std::array{Leg{from, moved(from, LatentMove{0.3, 0.9})}}, from->roster());
  };
  const double first = stakeFrom(state);
  const StatePtr other = moved(state, LatentMove{-1, 0.2});
  CHECK(stakeFrom(other) == stakeFrom(unpackState(other->pack())));
  CHECK(stakeFrom(state) == first);
}

TEST_CASE("a bet and its later opposite are never bounded below their worst case") {
  workload::Random random(35);
  for (int trial = 0; trial < casesOr(24); ++trial) {
    INFO("trial ", trial);
    const bool shifts = trial % 2 == 0;
    const StatePtr state =
        workload::randomFactorMarket(random, 2, {.unresolved = 7, .resolved = random.below(3)});
    const Step step = state->plan(parameterMove(random, *state, shifts ? 0 : trial / 2), 1).step;
    const Leg bet{state, state->apply(step)};
    const StatePtr now = randomLeg(random, bet.after, shifts ? 1 : trial).after;
    const StatePtr sold = now->opposed(*state, step, 1);
    if (!sold) continue;
    const std::array legs{bet, Leg{now, sold}};
    const double bound = lossBound(legs, now->roster());
    CHECK(bound >= workload::worstLossFound(random, legs, now->roster()));
    if (shifts) CHECK(bound < lossBound(std::array{bet}, state->roster()) * 0.6);
  }
}

TEST_CASE("deposits cover the most surprising outcome") {
  workload::Random random(36);
  for (const std::size_t size : {7, 13}) {
    for (const bool pending : {false, true}) {
      StatePtr state = workload::randomFactorMarket(random, 2, {.unresolved = size, .resolved = 1});
      if (pending) state = state->withStatus(2, Status::closed);
      const StatePtr longer = state->withIndicator(loaded(0.2, {0.4, 0.3}));
      const Mixture all = state->joint(state->roster());
      const double opening = enumerateMaximum(std::array{LogTerm{&all, -1}}) + state->logZ();
      const double adding =
          mostSurprising(state->joint(longer->roster()), longer->joint(longer->roster()));
      CHECK(surpriseBound(*state, 0) >= opening);
      CHECK(surpriseBound(*state, 0) < 1.25 * opening);
      CHECK(surpriseBound(*longer, size + 1) >= adding);
      CHECK(surpriseBound(*longer, size + 1) < 1.25 * adding);
    }
  }
}

}  // namespace
}  // namespace lavex::testing
