#include <algorithm>
#include <cmath>

#include "engine/analysis/conditional.h"
#include "engine/collateral/loss_bounds.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tests/factors/conflict.h"
#include "tests/scenario/war.h"
#include "tools/bench/workload/random_factors.h"

namespace lavex::testing {
namespace {

void checkSameLatent(const LatentView& first, const LatentView& second, double tolerance) {
  CHECK_NEAR(first.mean, second.mean, tolerance);
  CHECK_NEAR(first.sd, second.sd, tolerance);
}

// After some evidence, and bets that have pulled single questions off their anchors.
StatePtr usedMarket() {
  StatePtr state = openState(twoFactorTerms(0.5))->withStatus(3, Status::final, kYes);
  state = moved(state, StateMove{{{1, {0.4, {-0.5, -0.1}}}, {5, {0.7, {0.3, 0.4}}}}});
  return moved(state, NewsMove{4, 0.35});
}

TEST_CASE("a drag lands where it was asked to, and the other latent follows or is held") {
  const StatePtr state = usedMarket();
  const View before = state->view(Detail::latent);
  const double mean = before.latents[0].mean + before.latents[0].sd / 2;

  const View followed = moved(state, LatentMove{mean, before.latents[0].sd})->view(Detail::latent);
  checkSameLatent(followed.latents[0], {mean, before.latents[0].sd}, 1e-8);
  CHECK_NEAR(followed.latents[1].mean - before.latents[1].mean,
             before.correlations[0] * before.latents[1].sd / 2, 1e-7);

  const View held = moved(state, LatentMove{mean, 0.5, 0, true})->view(Detail::latent);
  checkSameLatent(held.latents[0], {mean, 0.5}, 1e-8);
  checkSameLatent(held.latents[1], before.latents[1], 1e-7);
  CHECK_NEAR(held.correlations[0], before.correlations[0], 1e-8);

  const View tilted = moved(state, CloudMove{.correlations = {-0.6}})->view(Detail::latent);
  CHECK_NEAR(tilted.correlations[0], -0.6, 1e-8);
  checkSameLatent(tilted.latents[1], before.latents[1], 1e-7);
}

TEST_CASE("a turn of the loadings that changes no probability changes nothing that people see") {
  const StatePtr state = moved(moved(openState(twoFactorTerms(0)), LatentMove{0.5, 1}),
                               StateMove{{{1, {0.4, {-0.5, -0.1}}}, {5, {0.7, {0.3, 0.4}}}}});
  const View before = state->view(Detail::prices);
  const double r = before.correlations[0];
  const double rest = std::sqrt(1 - r * r);
  for (const double angle : {0.3, 1.5707963, 3.0}) {
    StateMove turn;
    for (std::size_t i = 0; i < state->size(); ++i) {
      // Through uncorrelated axes and back.
      const std::vector<double>& loadings = before.indicators[i].loadings;
      const double x = loadings[0] + r * loadings[1];
      const double y = rest * loadings[1];
      const double second = (x * std::sin(angle) + y * std::cos(angle)) / rest;
      turn.indicators.push_back(
          {i, {.loadings = {x * std::cos(angle) - y * std::sin(angle) - r * second, second}}});
    }
    const Quote quote = quoteBet(state, 1, turn);
    CHECK(quote.stake <= Money::fromMicros(1));
    const View after = quote.after->view(Detail::prices);
    checkSameLatent(after.latents[0], before.latents[0], 1e-8);
    checkSameLatent(after.latents[1], before.latents[1], 1e-7);
    CHECK_NEAR(after.correlations[0], r, 1e-8);
    CHECK_NEAR(after.indicators[1].loadings[1], before.indicators[1].loadings[1], 1e-8);
  }
}

TEST_CASE("one question's price or loadings have no say in the displayed latents") {
  const StatePtr state = openState(twoFactorTerms(0.5));
  const View after = moved(state, StateMove{{{2, {0.001, {-0.3, 0.9}}}}})->view(Detail::prices);
  checkSameLatent(after.latents[0], {0, 1}, 1e-3);
  checkSameLatent(after.latents[1], {2035, 8}, 1e-2);
  CHECK_NEAR(after.correlations[0], 0.5, 1e-3);
  CHECK_NEAR(after.indicators[2].loadings[1], 0.9, 1e-3);
}

TEST_CASE("news moves its price, carries the others along, and can be reversed") {
  const StatePtr state = usedMarket();
  const StatePtr after = moved(state, NewsMove{0, 0.9});
  CHECK_NEAR(priceOf(after, 0), 0.9, 1e-7);
  CHECK(priceOf(after, 5) > priceOf(state, 5) + 0.02);
  CHECK_NEAR(priceOf(moved(after, NewsMove{0, priceOf(state, 0)}), 5), priceOf(state, 5), 1e-7);
  CHECK_NEAR(
      std::get<Range>(
          moved(state, NewsMove{7, Range{40, 25, 55}})->view(Detail::prices).indicators[7].estimate)
          .median,
      40, 1e-5);
}

TEST_CASE("a conditional bet sets a price given one latent, and keeps it otherwise") {
  const StatePtr state = openState(twoFactorTerms(0.5));
  const Condition war{.from = 0.5};
  const ConditionalView after = viewGiven(*moved(state, ConditionalMove{5, war, 0.6}), war);
  CHECK_NEAR(std::get<double>(after.given[5]), 0.6, 1e-5);
  CHECK_NEAR(std::get<double>(after.otherwise[5]),
             std::get<double>(viewGiven(*state, war).otherwise[5]), 1e-5);
  CHECK(refusalOf([&] { moved(state, ConditionalMove{5, {.from = 9}, 0.6}); }) == "given");
}

TEST_CASE("moves past a limit are refused by name") {
  const StatePtr state = openState(twoFactorTerms(0.5));
  CHECK(refusalOf([&] { moved(state, LatentMove{0, 1, 2}); }) == "factor");
  CHECK(refusalOf([&] { moved(state, LatentMove{0, 0}); }) == "sd");
  CHECK(refusalOf([&] { moved(state, CloudMove{{1}}); }) == "means");
  CHECK(refusalOf([&] { moved(state, CloudMove{.correlations = {1}}); }) == "correlations[0]");
  CHECK(refusalOf([&] { moved(state, CurveMove{0, 0.1, 0.9}); }) == "kind");
  CHECK(refusalOf([&] { moved(state, LatentMove{0, 20}); }) == "scaleLimit");
  // Prices stop at their limits, and do not block the drag.
  CHECK_NEAR(priceOf(moved(state, LatentMove{30, 1}), 0), 1 - 1e-6, 1e-12);

  const StatePtr spent = state->withStatus(4, Status::closed)->withStatus(5, Status::closed);
  CHECK(refusalOf([&] { moved(spent, LatentMove{2036, 8, 1}); }) == "kind");
  CHECK(refusalOf([&] { moved(spent, LatentMove{0.2, 1, 0, true}); }) == "not refused");
}

TEST_CASE("every bet is undone by its opposite, stays within a budget, and replays") {
  workload::Random random(23);
  for (int trial = 0; trial < 3 * workload::kFactorBets; ++trial) {
    INFO("trial ", trial);
    const StatePtr state = workload::randomFactorMarket(
        random, trial % 7 == 0 ? 3 : 2, {.unresolved = 9, .resolved = random.below(3)});
    const Move move = workload::randomFactorMove(
        random, *state, static_cast<workload::FactorBet>(trial % workload::kFactorBets));
    const Quote quote = quoteBet(state, 100, move);
    CHECK(unpackState(state->pack())->apply(quote.step)->pack() == quote.after->pack());
    if (quote.shares) {
      CHECK(quote.after->hasModelOf(*state));
    } else {
      CHECK(quote.after->apply(quote.after->stepTo(*state))->pack() == state->pack());
      const Outcome outcome = workload::randomOutcome(random, *state);
      const StatePtr undone = quote.after->opposed(*state, quote.step, 1);
      REQUIRE(undone);
      CHECK_NEAR(undone->logScore(outcome), state->logScore(outcome), 1e-5);
    }
    const Money budget = Money::roundedUp(quote.stake.credits() / 3);
    const Money paid = quoteBet(state, 100, move, budget).stake;
    CHECK(paid <= budget);
    CHECK(paid.credits() > 0.99 * budget.credits());
  }
}

// The same bets on two continuous markets, and on one that holds them side by side.
class Twins {
 public:
  Twins(workload::Random& random, std::size_t size) : size_(size) {
    const std::vector<ModelTerms> terms{workload::randomTerms(random, {.unresolved = size}),
                                        workload::randomTerms(random, {.unresolved = size})};
    lone_ = {openState(terms[0]), openState(terms[1])};
    joint_ = openState(sideBySide(terms));
    outcome_ = workload::randomOutcome(random, *joint_);
  }

  const State& lone(std::size_t factor) const { return *lone_[factor]; }

  void bet(std::size_t factor, const Move& move) {
    Move placed = move;
    if (auto* drag = std::get_if<LatentMove>(&placed)) drag->factor = factor;
    if (auto* news = std::get_if<NewsMove>(&placed)) news->indicator += factor * size_;
    if (auto* price = std::get_if<PriceMove>(&placed)) price->indicator += factor * size_;
    const Quote alone = quoteBet(lone_[factor], 100, move);
    const Quote together = quoteBet(joint_, 100, placed);
    // Past 12 questions a stake can be a bound, whose slack depends on where the nodes fall.
    const double slack = size_ > 12 ? 0.01 * alone.stake.credits() : 1e-5;
    CHECK_NEAR(together.stake.credits(), alone.stake.credits(), slack);
    const auto own = std::span(outcome_).subspan(factor * size_, size_);
    CHECK_NEAR(together.after->logScore(outcome_) - joint_->logScore(outcome_),
               alone.after->logScore(own) - lone_[factor]->logScore(own), 1e-6);
    lone_[factor] = alone.after;
    joint_ = together.after;
    checkLatents();
  }

  void resolve(std::size_t factor, std::size_t indicator) {
    const Category value = outcome_[factor * size_ + indicator];
    lone_[factor] = lone_[factor]->withStatus(indicator, Status::final, value);
    joint_ = joint_->withStatus(factor * size_ + indicator, Status::final, value);
    checkLatents();
    CHECK_NEAR(surpriseBound(*joint_, 0), surpriseBound(*lone_[0], 0) + surpriseBound(*lone_[1], 0),
               1e-5);
  }

 private:
  void checkLatents() const {
    const View view = joint_->view(Detail::latent);
    for (const std::size_t factor : {0, 1})
      checkSameLatent(view.latents[factor], lone_[factor]->view(Detail::latent).latents[0], 1e-6);
    CHECK(view.correlations[0] == 0);
  }

  std::size_t size_;
  std::vector<StatePtr> lone_;
  StatePtr joint_;
  Outcome outcome_;
};

TEST_CASE("with no correlation and separate questions, it is the separate markets") {
  using workload::BetKind;
  workload::Random random(24);
  for (const std::size_t size : {5, 8, 25}) {
    Twins twins(random, size);
    for (int round = 0; round < 12; ++round) {
      INFO("size ", size, ", round ", round);
      const std::size_t factor = random.below(2);
      const BetKind kind = std::array{BetKind::drag, BetKind::news, BetKind::price}[round % 3];
      twins.bet(factor, workload::firstTaken(twins.lone(factor), [&] {
                  return workload::randomMove(random, twins.lone(factor), kind);
                }));
      if (round == 4 || round == 8) twins.resolve(round / 8, size - 1);
    }
  }
}

TEST_CASE("each latent's signal to noise is that of its own questions") {
  const ModelTerms second = workload::evenTerms(9);
  const StatePtr state = openState(sideBySide({workload::evenTerms(4), second}));
  const std::vector<SignalPoint> alone = openState(second)->signalToNoise().curves[0];
  CHECK_NEAR(state->signalToNoise().curves.at(1)[30].ratio, alone[30].ratio, 1e-10);
  CHECK_NEAR(state->signalToNoise().curves.at(1)[30].y, alone[30].y, 1e-10);
}

}  // namespace
}  // namespace lavex::testing
