#include <algorithm>
#include <cmath>

#include "engine/numeric/normal.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tests/scenario/war.h"
#include "tools/bench/workload/random_scenarios.h"

namespace lavex::testing {
namespace {

void checkSameBelief(const StatePtr& first, const StatePtr& second, double tolerance) {
  double gap = 0;
  forEachOutcome(first->roster(), [&](const Outcome& outcome) {
    gap = std::max(gap, std::abs(first->logScore(outcome) - second->logScore(outcome)));
  });
  CHECK_NEAR(gap, 0, tolerance);
}

double chanceIn(const StatePtr& state, std::size_t indicator, std::size_t scenario) {
  return std::get<double>(state->view(Detail::full).indicators[indicator].conditional[scenario]);
}

TEST_CASE("a weights bet sets the weights that people see, evidence included") {
  const StatePtr state = openState(warTerms())->withStatus(0, Status::final, kNo);
  const StatePtr after = moved(state, WeightsMove{{0.1, 0.2, 0.7}});
  CHECK_NEAR(weightOf(after, 2), 0.7, 1e-14);
  CHECK_NEAR(priceOf(after, 3), 0.1 * 0.2 + 0.2 * 0.3 + 0.7 * 0.7, 1e-14);
  CHECK(refusalOf([&] { moved(state, WeightsMove{{0.5, 0.5}}); }) == "weights");
  CHECK(refusalOf([&] { moved(state, WeightsMove{{0.5, 0.5, 0.5}}); }) == "weights");
  CHECK(refusalOf([&] { moved(state, WeightsMove{{0.5, 0, 0.5}}); }) == "weights[1]");
  CHECK(refusalOf([&] { moved(state, LatentMove{1, 1}); }) == "kind");
  CHECK(refusalOf([&] { moved(state, NewsMove{0, 0.5}); }) == "questionId");
}

TEST_CASE("a weight that evidence has all but ruled out does not block a weights bet") {
  const double sure = 1 - 1e-6;
  StatePtr state = openState({ScenarioTerms{{"a", "b", "c"}, {0.4, 0.3, 0.3}},
                              std::vector<IndicatorTerms>(80, byScenario({1e-6, sure, sure}))});
  for (std::size_t i = 0; i < 79; ++i) state = state->withStatus(i, Status::final, kYes);
  CHECK(weightOf(state, 0) == 0);
  CHECK_NEAR(weightOf(moved(state, WeightsMove{{0, 0.9, 0.1}}), 1), 0.9, 1e-12);
  CHECK_NEAR(weightOf(moved(state, WeightsMove{{0.2, 0.7, 0.1}}), 0), 0.2, 1e-12);
}

TEST_CASE("news pays exactly what an ordinary market would") {
  const StatePtr state = openState(warTerms())->withStatus(3, Status::final, kYes);
  const double from = priceOf(state, 0);
  const StatePtr after = moved(state, NewsMove{0, 0.9});
  forEachOutcome(state->roster(), [&](const Outcome& outcome) {
    CHECK_NEAR(after->logScore(outcome) - state->logScore(outcome),
               std::log(outcome[0] == kYes ? 0.9 / from : 0.1 / (1 - from)), 1e-12);
  });
  CHECK_NEAR(quoteBet(state, 100, NewsMove{0, 0.9}).stake.credits(),
             100 * std::log((1 - from) / 0.1), 2e-6);
  checkSameBelief(moved(after, NewsMove{0, from}), state, 1e-12);
  const Quote part = quoteBet(state, 100, NewsMove{0, 0.9}, Money::fromMicros(10'000'000));
  CHECK_NEAR(logOdds(priceOf(part.after, 0)), std::lerp(logOdds(from), logOdds(0.9), part.reach),
             1.1e-8);
}

TEST_CASE("price and conditional bets move nothing else") {
  const StatePtr state = openState(warTerms());
  const StatePtr priced = moved(state, PriceMove{2, 0.15});
  CHECK_NEAR(priceOf(priced, 2), 0.15, 1e-12);
  CHECK(priceOf(priced, 1) == priceOf(state, 1));
  CHECK_NEAR(logOdds(chanceIn(priced, 2, 1)) - logOdds(chanceIn(priced, 2, 0)),
             logOdds(0.8) - logOdds(0.3), 1e-12);
  CHECK_NEAR(priceOf(moved(state, PriceMove{0, 1e-6}), 0), 1e-6, 1e-12);

  const StatePtr given = moved(state, ConditionalMove{2, {.scenario = 1}, 0.6});
  CHECK_NEAR(chanceIn(given, 2, 1), 0.6, 1e-14);
  CHECK_NEAR(chanceIn(given, 2, 0), 0.3, 1e-14);
  CHECK(refusalOf([&] { moved(state, ConditionalMove{2, {.from = 0}, 0.6}); }) == "given");
  CHECK(refusalOf([&] { moved(state, ConditionalMove{2, {.scenario = 3}, 0.6}); }) ==
        "given.scenario");
}

TEST_CASE("bets on a number land on its median and width, and news moves the weights too") {
  const StatePtr state = openState(warTerms());
  const Range asked{70, 50, 90};
  for (const Move& move : {Move(PriceMove{4, asked}), Move(NewsMove{4, asked})}) {
    const StatePtr after = moved(state, move);
    const Range shown = std::get<Range>(after->view(Detail::prices).indicators[4].estimate);
    CHECK_NEAR(shown.median, 70, 1e-8);
    CHECK_NEAR(shown.high - shown.low, 40, 1e-8);
    CHECK((weightOf(after, 2) > 0.4) == std::holds_alternative<NewsMove>(move));
  }
}

TEST_CASE("a state bet sets weights and curves at once") {
  const StatePtr state = openState(warTerms());
  const StatePtr after = moved(
      state, StateMove{{{0, byScenario({0.2, 0.5, 0.8}).forecast}, {1, {0.5}}}, {0.3, 0.3, 0.4}});
  CHECK_NEAR(priceOf(after, 0), 0.3 * 0.2 + 0.3 * 0.5 + 0.4 * 0.8, 1e-14);
  CHECK_NEAR(priceOf(after, 1), 0.5, 1e-12);
  CHECK(refusalOf([&] { moved(state, StateMove{{{1, {0.5}}, {1, {0.6}}}}); }) ==
        "indicators[1].questionId");
}

TEST_CASE("every bet is undone by its opposite, stays within a budget, and replays") {
  workload::Random random(2);
  for (int trial = 0; trial < 10 * workload::kScenarioBets; ++trial) {
    const auto kind = static_cast<workload::ScenarioBet>(trial % workload::kScenarioBets);
    INFO("trial ", trial);
    const StatePtr state = workload::randomScenarioMarket(
        random, 2 + random.below(3),
        {.unresolved = 4, .resolved = 1, .binnedShare = 0.2, .bins = 3}, random.below(2));
    const Move move = workload::randomScenarioMove(random, *state, kind);
    const Quote quote = quoteBet(state, 100, move);
    CHECK(unpackState(state->pack())->apply(quote.step)->pack() == quote.after->pack());
    if (quote.shares) {
      CHECK(quote.after->hasModelOf(*state));
    } else {
      CHECK(quote.after->apply(quote.after->stepTo(*state))->pack() == state->pack());
      const StatePtr undone = quote.after->opposed(*state, quote.step, 1);
      CHECK((undone || kind == workload::ScenarioBet::proposal));
      if (undone) checkSameBelief(undone, state, 1e-10);
    }
    const Money budget = Money::roundedUp(quote.stake.credits() / 3);
    const Quote part = quoteBet(state, 100, move, budget);
    CHECK(part.stake <= budget);
    CHECK(part.stake.credits() > 0.99 * budget.credits());
  }
}

TEST_CASE("an opposite skips closed questions and stops at limits") {
  const StatePtr state = openState(warTerms());
  const Step step = state->plan(PriceMove{0, 0.9}, 1).step;
  const StatePtr closed = state->apply(step)->withStatus(0, Status::closed);
  CHECK(closed->opposed(*state, step, 1) == closed);
  CHECK(moved(state, PriceMove{0, 2e-6})->opposed(*state, step, 1) == nullptr);
}

}  // namespace
}  // namespace lavex::testing
