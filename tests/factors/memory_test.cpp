#include <algorithm>
#include <array>
#include <cmath>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/collateral/leg_loss.h"
#include "engine/collateral/netting/netting.h"
#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/families/factors/bounds/ball.h"
#include "engine/families/factors/opening.h"
#include "engine/position/position.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tests/factors/conflict.h"
#include "tests/scenario/war.h"

namespace lavex::testing {
namespace {

// Inside the load limit, whatever the probability.
StatePtr steepMarket(double probability, std::size_t size = 12) {
  ModelTerms terms{FactorTerms{std::vector<FactorTerms::Factor>(3)}};
  for (std::size_t i = 0; i < size; ++i) {
    std::vector<double> loadings(3, 0.05);
    loadings[i % 3] = 0.9;
    terms.indicators.push_back(loaded(probability, loadings));
  }
  return openState(terms);
}

// A lower bound on the worst loss, from the outcomes in which each latent's questions agree.
double worstUnanimous(const Leg& leg) {
  double worst = 0;
  std::vector<Category> outcome(leg.before->size());
  for (unsigned answers = 0; answers < 8; ++answers) {
    for (std::size_t i = 0; i < outcome.size(); ++i)
      outcome[i] = (answers >> (i % 3) & 1U) != 0 ? kYes : kNo;
    worst = std::max(worst, leg.before->logScore(outcome) - leg.after->logScore(outcome));
  }
  return worst;
}

template <typename Action>
bool isTooSharp(const Action& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.code() == "tooSharp";
  }
  return false;
}

TEST_CASE("extreme prices get a looser stake in place of a huge table") {
  for (const auto& [probability, mean] : {std::pair(1e-6, 1.0), {0.01, -30}, {0.5, -30}}) {
    INFO("probability ", probability);
    const StatePtr state = steepMarket(probability);
    const StatePtr dragged = moved(state, LatentMove{mean, 1});
    for (const Leg& leg : {Leg{state, dragged}, Leg{dragged, state}}) {
      const double stake = lossBound(std::array{leg}, state->roster());
      INFO("stake ", stake);
      CHECK(std::isfinite(stake));
      CHECK(stake >= worstUnanimous(leg));
    }
    CHECK(isTooSharp([&] { dragged->joint(state->roster()); }));
  }
}

TEST_CASE("a deposit that needs a huge table is looser, or refused") {
  const StatePtr state = steepMarket(1e-6);
  std::vector<Category> split(state->size(), kYes);
  std::fill_n(split.begin(), split.size() / 2, kNo);
  CHECK(surpriseBound(*state, 0) >= -state->logScore(split));
  CHECK(isTooSharp([&] { surpriseBound(*state, 11); }));
}

TEST_CASE("the ball's bound is never below enumeration") {
  using namespace factors;
  const ModelTerms terms = twoFactorTerms(0.3);
  const RosterPtr roster = openState(terms)->sharedRoster();
  const Parameters before =
      openingParameters(std::get<FactorTerms>(terms.latent), roster, terms.indicators);
  const Side top(before, *roster);
  const Mixture above = top.mixture(kPriceAccuracy).value();
  for (const Change& change :
       {Change{.frame = {{0.01, -0.02}}}, Change{.frame = {{2, 1}, Matrix::diagonal({0.5, 1, 1})}},
        Change{.frame = {{}, Matrix::diagonal({1.5, 2, 1})}},
        Change{.overrides = {{0, {{0.2, 1}, 2}}}}, Change{.overrides = {{7, {{1, 0}, 3, 2}}}}}) {
    const Parameters after = before.after(change);
    const Side bottom(after, *roster);
    const Mixture below = bottom.mixture(kPriceAccuracy).value();
    const double worst = enumerateMaximum(std::array{LogTerm{&above, 1}, LogTerm{&below, -1}});
    CHECK(ballBound(top, bottom, change.frame) >= worst);
    CHECK(ballBound(top, bottom, {}) >= worst);
  }
}

TEST_CASE("a position too large to tabulate is still netted and valued") {
  const StatePtr state = steepMarket(1e-6, 9);
  const Step step = state->plan(LatentMove{-1, 1}, 1).step;
  const Leg leg{state, state->apply(step)};
  Position position;
  position.paidIn = worstLossOf(leg, state->roster());
  position.trades.push_back({leg, step, position.paidIn});
  StatePtr now = leg.after;
  for (std::size_t i = 0; i < 6; ++i) now = now->withStatus(i, Status::final, kNo);
  REQUIRE(isTooSharp([&] { leg.after->joint(now->roster()); }));
  CHECK(Netting(now, Occasion::sale).lossOf(onModels(position).trades, position.earlierLoss) <=
        position.paidIn);
  CHECK_NOTHROW(prospects(position, *now));
}

}  // namespace
}  // namespace lavex::testing
