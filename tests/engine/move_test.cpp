#include <algorithm>
#include <cmath>

#include "engine/core/checkpoint.h"
#include "engine/families/families.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/vector.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::testing {
using namespace workload;
namespace {

StatePtr marketOf(const std::vector<std::pair<double, double>>& questions,
                  ContinuousTerms latent = {}) {
  ModelTerms terms{latent};
  for (const auto& [price, loading] : questions)
    terms.indicators.push_back({{}, {price, {loading}}});
  return openState(terms);
}

StatePtr fourQuestions(ContinuousTerms latent = {}) {
  return marketOf({{0.7, 0.8}, {0.55, 0.85}, {0.3, 0.6}, {0.1, 0.5}}, latent);
}

StatePtr anyMarket(Random& random) {
  return randomMarket(random, {.unresolved = 3 + random.below(8),
                               .resolved = random.below(4),
                               .link = random.chance(0.5) ? Link::logit : Link::probit,
                               .binnedShare = 0.3});
}

// At the greatest liquidity, the rounding of shares does not show.
StatePtr played(const StatePtr& state, const Move& move) {
  if (buysShares(move)) return quoteBet(state, kLiquidityMax, move).after;
  return state->apply(state->plan(move, 1).step);
}

LatentView latentOf(const StatePtr& state) { return state->view(Detail::latent).latents[0]; }

double priceOf(const StatePtr& state, std::size_t i) {
  return std::get<double>(state->view(Detail::prices).indicators[i].estimate);
}

// By summing over the posterior's nodes, apart from how the move was solved.
double priceGiven(const StatePtr& state, std::size_t i, const Condition& given) {
  const Mixture belief = state->posterior(given, Fineness::oneIndicator);
  std::vector<double> joint = belief.logWeights;
  addScaled(joint, 1, belief.row(i, kYes));
  return std::exp(logSumExp(joint) - logSumExp(belief.logWeights));
}

}  // namespace

TEST_CASE("a lone question with loading 0 is an LMSR market") {
  const StatePtr state = marketOf({{0.5, 0}});
  for (const Move& move : {Move(PriceMove{0, 0.8}), Move(NewsMove{0, 0.8})}) {
    const Quote quote = quoteBet(state, 100, move);
    CHECK_NEAR(quote.stake.credits(), 100 * std::log(0.5 / 0.2), 1.1e-6);
    // Shares are whole millionths.
    CHECK_NEAR(priceOf(quote.after, 0), 0.8, quote.shares ? 2e-9 : 1e-12);
  }
  CHECK(refusalOf([&] { state->plan(LatentMove{1, 1}, 1); }) == "kind");
}

TEST_CASE("a drag lands where it was asked to, whatever the evidence") {
  for (int seed = 0; seed < casesOr(200); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr state = anyMarket(random);
    const auto move = std::get<LatentMove>(randomMove(random, *state, BetKind::drag));
    // An indicator that stops at a limit may hold the scale back.
    const Plan plan = state->plan(move, 1);
    if (plan.step.reals.size() > 2) {
      const LatentView shown = latentOf(plan.after);
      CHECK(plan.lands ==
            (std::hypot(shown.mean - move.mean, shown.sd - move.sd) < 1e-5 * move.sd));
      continue;
    }
    CHECK(plan.lands);
    CHECK_NEAR(latentOf(played(state, move)).mean, move.mean, 1e-9);
    CHECK_NEAR(latentOf(played(state, move)).sd, move.sd, 1e-9);
  }
}

TEST_CASE("news reaches its estimate, and news back restores every probability") {
  for (int seed = 0; seed < casesOr(200); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Link link = seed % 2 == 0 ? Link::probit : Link::logit;
    const StatePtr state =
        resolveLast(random, openState(evenTerms(9, link, seed % 4 < 2 ? 0 : 12)), seed % 3);
    const auto move = std::get<NewsMove>(randomMove(random, *state, BetKind::news));
    const Estimate was = state->view(Detail::prices).indicators[move.indicator].estimate;
    const StatePtr there = played(state, move);
    const Estimate reached = there->view(Detail::prices).indicators[move.indicator].estimate;
    if (const Range* range = std::get_if<Range>(&move.estimate)) {
      CHECK_NEAR(std::get<Range>(reached).median, range->median, 1e-8);
      CHECK_NEAR(std::get<Range>(reached).high - std::get<Range>(reached).low,
                 range->high - range->low, 1e-8);
    } else {
      CHECK_NEAR(std::get<double>(reached), std::get<double>(move.estimate), 1e-10);
    }
    const Outcome outcome = randomOutcome(random, *state);
    const StatePtr back = played(there, NewsMove{move.indicator, was});
    CHECK_NEAR(played(back, move)->logScore(outcome), there->logScore(outcome), 1e-7);
    // Evidence gives a number a shape that three figures do not describe.
    if (seed % 4 < 2 || seed % 3 == 0) {
      CHECK_NEAR(back->logScore(outcome), state->logScore(outcome), 1e-7);
    }
  }
}

TEST_CASE("news of a number moves the latent by Bayes' rule") {
  const StatePtr state = openState(evenTerms(5, Link::probit, 20));
  const auto was = std::get<Range>(state->view(Detail::prices).indicators[0].estimate);
  const double sd = (was.high - was.low) / (2 * normalQuantile(0.9));
  const StatePtr after =
      played(state, NewsMove{0, Range{was.median + sd, was.low + sd, was.high + sd}});
  // Each bin's new price times the latent's mean given that bin, of which the floor tells nothing.
  double mean = 0;
  for (int bin = 0; bin < 22; ++bin) {
    const double from = bin == 0 ? -30 : (5 * (bin - 1) - was.median) / sd;
    const double to = bin == 21 ? 30 : (5 * bin - was.median) / sd;
    const auto priceAt = [&](double shift) {
      return 0.01 / 22 + 0.99 * (normalCdf(to - shift) - normalCdf(from - shift));
    };
    mean += priceAt(1) * 0.99 * 0.8 * (normalDensity(from) - normalDensity(to)) / priceAt(0);
  }
  CHECK_NEAR(latentOf(after).mean, mean, 1e-9);
  CHECK_NEAR(mean, 0.8, 0.1);
}

TEST_CASE("the latent's unit changes no price and no stake") {
  StatePtr plain = fourQuestions();
  StatePtr years = fourQuestions({.mean = 2035, .sd = 8});
  for (const auto& [mean, sd] : {std::pair(0.5, 1.0), {-0.2, 0.6}, {0.1, 1.4}}) {
    const Quote first = quoteBet(plain, 100, LatentMove{mean, sd});
    const Quote second = quoteBet(years, 100, LatentMove{2035 + 8 * mean, 8 * sd});
    CHECK(first.stake == second.stake);
    plain = played(first.after, NewsMove{2, 0.6});
    years = played(second.after, NewsMove{2, 0.6});
    CHECK_NEAR(priceOf(years, 0), priceOf(plain, 0), 1e-12);
    CHECK_NEAR(latentOf(years).mean, 2035 + 8 * latentOf(plain).mean, 1e-9);
    CHECK_NEAR(latentOf(years).sd, 8 * latentOf(plain).sd, 1e-9);
  }
}

TEST_CASE("one question can neither shift the latent nor block a drag") {
  const StatePtr state = fourQuestions();
  for (const StatePtr& pushed :
       {played(state, PriceMove{1, kProbabilityMax}),
        played(state, StateMove{{{1, {{}, {-0.99}}}}}),
        played(state, StateMove{{{1, {{}, {0.0}}}}}), state->withStatus(1, Status::final)}) {
    CHECK_NEAR(latentOf(pushed).mean, 0, 1e-9);
    CHECK_NEAR(latentOf(pushed).sd, 1, 1e-9);
    const StatePtr dragged = played(pushed, LatentMove{1, 1.2});
    CHECK_NEAR(latentOf(dragged).mean, 1, 1e-9);
    CHECK(priceOf(dragged, 1) <= kProbabilityMax + 1e-14);
  }
}

TEST_CASE("a drag stops indicators at their limits, and other moves are refused past them") {
  for (const Link link : {Link::probit, Link::logit}) {
    const StatePtr state = fourQuestions({.link = link});
    const View far = played(state, LatentMove{-400, 1})->view(Detail::prices);
    const View wide = played(state, LatentMove{0, 40})->view(Detail::prices);
    for (std::size_t i = 0; i < state->size(); ++i) {
      CHECK_NEAR(std::get<double>(far.indicators[i].estimate), kProbabilityMin, 1e-13);
      CHECK_NEAR(wide.indicators[i].loadings[0], kLoadingMax, 1e-12);
    }
    CHECK(refusalOf([&] { state->plan(LatentMove{0, 0.019}, 1); }) == "sd");
    CHECK(refusalOf([&] { state->plan(LatentMove{std::nan(""), 1}, 1); }) == "mean");
    CHECK(refusalOf([&] { state->plan(PriceMove{0, 1e-7}, 1); }) == "probability");
    CHECK(refusalOf([&] { state->plan(CurveMove{0, 0, 0.5}, 1); }) == "low");
    CHECK(refusalOf([&] { state->plan(CurveMove{0, 1e-200, 0.99}, 1); }) == "high");
    CHECK(refusalOf([&] { state->plan(StateMove{{{0, {0.5}}, {1, {0.5, {0.995}}}}}, 1); }) ==
          "indicators[1].loading");
    CHECK(refusalOf([&] { state->plan(StateMove{{{0, {0.5}}, {0, {0.6}}}}, 1); }) ==
          "indicators[1].questionId");
  }
}

TEST_CASE("flipping every loading is refused") {
  StateMove flip;
  for (std::size_t i = 0; i < 4; ++i) flip.indicators.push_back({i, {{}, {-0.7}}});
  CHECK(refusalOf([&] { fourQuestions()->plan(flip, 1); }) == "scaleLimit");
}

TEST_CASE("closed curves never change, and too few open ones end the dragging") {
  const StatePtr state = fourQuestions()->withStatus(0, Status::closed);
  const Outcome closedAlone{kYes, kLeftOut, kLeftOut, kLeftOut};
  CHECK(played(state, LatentMove{1, 0.5})->logProbability(closedAlone) ==
        state->logProbability(closedAlone));
  CHECK(refusalOf([&] { played(state, NewsMove{0, 0.5}); }) == "questionId");
  CHECK(refusalOf([&] { played(state, PriceMove{0, 0.5}); }) == "questionId");
  const StatePtr two = state->withStatus(1, Status::provisional, kNo);
  CHECK_FALSE(two->view(Detail::latent).draggable);
  CHECK_NEAR(priceOf(played(two, PriceMove{2, 0.9}), 3), priceOf(two, 3), 1e-15);
  // Shares need no drag to carry the other prices along.
  const auto given = [&](Category answer) {
    return priceOf(two->withStatus(2, Status::final, answer), 3);
  };
  CHECK_NEAR(priceOf(played(two, NewsMove{2, 0.9}), 3), 0.9 * given(kYes) + 0.1 * given(kNo),
             1e-10);
}

TEST_CASE("a budget buys part of the way, along natural parameters") {
  const StatePtr state = fourQuestions();
  const Money budget = Money::fromMicros(10'000'000);
  const Quote drag = quoteBet(state, 100, LatentMove{1, 0.5}, budget);
  const LatentView latent = latentOf(drag.after);
  CHECK_NEAR(1 / (latent.sd * latent.sd), 1 + 3 * drag.reach, 1e-9);
  CHECK_NEAR(latent.mean / (latent.sd * latent.sd), 4 * drag.reach, 1e-9);
  const Quote news = quoteBet(state, 100, NewsMove{2, 0.99}, budget);
  CHECK_NEAR(logOdds(priceOf(news.after, 2)), std::lerp(logOdds(0.3), logOdds(0.99), news.reach),
             1.1e-8);
  CHECK(quoteBet(state, 100, PriceMove{2, 0.301}, budget).reach == 1);
}

TEST_CASE("a budget is never passed, and all but spent") {
  for (int seed = 0; seed < casesOr(150); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr state = resolveLast(random, openState(evenTerms(4 + random.below(40))), 1);
    const Move move = seed % 2 == 0
                          ? Move(NewsMove{0, random.chance(0.5) ? 1e-6 : 1 - 1e-6})
                          : Move(LatentMove{random.uniform(3, 9), random.uniform(0.2, 2)});
    const Money budget = Money::roundedUp(std::exp(random.uniform(-7, 3)));
    const Money stake = quoteBet(state, 100, move, budget).stake;
    CHECK(stake <= budget);
    CHECK(stake.credits() >= 0.99 * budget.credits());
  }
}

TEST_CASE("a budget on a wide move in a large market takes the work of a few quotes") {
  struct Counter final : Monitor {
    void check() override { ++checks; }
    int checks = 0;
  };
  const StatePtr state = openState(evenTerms(200));
  StateMove move;
  for (std::size_t i = 0; i < state->size(); ++i) move.indicators.push_back({i, {0.4, {0.5}}});
  Counter whole;
  const double wholeStake = quoteBet(state, 100, move).stake.credits();
  const int wholeChecks = whole.checks;
  for (const double share : {0.001, 0.05, 0.4, 0.9}) {
    CAPTURE(share);
    const Money budget = Money::roundedUp(share * wholeStake);
    Counter budgeted;
    const Money stake = quoteBet(state, 100, move, budget).stake;
    CHECK(stake <= budget);
    CHECK(stake.credits() >= 0.95 * budget.credits());
    CHECK(budgeted.checks < 5 * wholeChecks);
  }
}

TEST_CASE("a conditional bet sets the price inside a range and keeps it outside") {
  const StatePtr state = fourQuestions({.mean = 10, .sd = 2})->withStatus(3, Status::final, kYes);
  const Condition war{.from = 12.5};
  const Condition peace{.to = 12.5};
  const StatePtr after = played(state, ConditionalMove{2, war, 0.8});
  CHECK_NEAR(priceGiven(after, 2, war), 0.8, 1e-9);
  CHECK_NEAR(priceGiven(after, 2, peace), priceGiven(state, 2, peace), 1e-9);
  CHECK(refusalOf([&] { state->plan(ConditionalMove{2, {.from = 1000}, 0.8}, 1); }) == "given");
}

TEST_CASE("thousands of wild moves leave a state that packs, replays and prices") {
  Random random(4);
  for (const Link link : {Link::probit, Link::logit}) {
    StatePtr state = randomMarket(
        random, {.unresolved = 5, .resolved = 1, .link = link, .binnedShare = 0.3, .bins = 3});
    int made = 0;
    for (int round = 0; round < casesOr(600); ++round) {
      const LatentView latent = latentOf(state);
      const Move move =
          round % 3 == 0
              ? LatentMove{latent.mean + random.uniform(-30, 30), std::exp(random.uniform(-4, 4))}
              : randomMove(random, *state, static_cast<BetKind>(random.below(9)));
      try {
        const Quote quote = quoteBet(state, 1, move);
        const Outcome outcome = randomOutcome(random, *state);
        CHECK(quote.stake.credits() >= state->logScore(outcome) - quote.after->logScore(outcome));
        CHECK(unpackState(state->pack())->apply(quote.step)->pack() == quote.after->pack());
        state = quote.after;
        ++made;
      } catch (const Refusal& refusal) {
        CHECK_MESSAGE(refusal.code() != "damagedRecord", round);
        CHECK_MESSAGE(refusal.code() != "amountTooLarge", round);
      }
    }
    CHECK(made > casesOr(600) / 3);
  }
}

}  // namespace lavex::testing
