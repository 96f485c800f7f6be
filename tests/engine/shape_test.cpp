// Questions that open at a distribution, at a lopsided range or with a closed end, in every family.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/collateral/loss_bounds.h"
#include "engine/families/families.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/random_sales.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {
namespace {
// Its own names, where the folder is built as one file.
namespace shapes {

using workload::Random;

constexpr std::array kEveryFamily{Family::continuous, Family::scenarios, Family::factors};
const Answers kLoaves{AnswerKind::numeric, 0, 1000, 40, false, true};

Answers choiceOf(int answers) { return {.kind = AnswerKind::choice, .bins = answers}; }

double cdf(double t) { return std::erfc(-t / std::numbers::sqrt2) / 2; }

double inverseCdf(double p) {
  double low = -9, high = 9;
  for (int round = 0; round < 60; ++round)
    (cdf((low + high) / 2) < p ? low : high) = (low + high) / 2;
  return low;
}

// Its rarest answer has a chance of at least 0.0001.
Distribution randomDistribution(Random& random, int categories) {
  Distribution chances(categories);
  for (double& chance : chances) chance = std::exp(random.uniform(-5.5, 0));
  const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= sum;
  return chances;
}

// Any kind of question but yes/no, with three to five categories.
Answers randomAnswers(Random& random) {
  return std::array{choiceOf(3),
                    choiceOf(5),
                    Answers{.kind = AnswerKind::ordered, .bins = 4},
                    Answers{AnswerKind::numeric, 0, 40, 4, false, true, true},
                    Answers{AnswerKind::numeric, 0, 40, 3, false, true},
                    Answers{AnswerKind::numeric, 0, 40, 2}}[random.below(6)];
}

Estimate randomEstimate(Random& random, const Answers& answers, bool isRange) {
  if (answers.isYesNo()) return random.uniform(0.1, 0.9);
  if (!isRange) return randomDistribution(random, answers.categories());
  const double median = random.uniform(10, 25);
  return Range{median, median - random.uniform(1, 9), median + random.uniform(1, 14)};
}

IndicatorTerms randomIndicator(Random& random, Family family, const Answers& answers,
                               std::size_t place) {
  const bool isRange = answers.kind == AnswerKind::numeric && random.chance(0.6);
  IndicatorTerms terms{answers};
  if (family == Family::scenarios) {
    for (int k = 0; k < 3; ++k) {
      terms.forecast.byScenario.push_back(randomEstimate(random, answers, isRange));
    }
    return terms;
  }
  terms.forecast = {randomEstimate(random, answers, isRange),
                    {random.uniform(0.3, 0.8) * (random.chance(0.3) ? -1 : 1)}};
  if (family == Family::factors) {
    std::vector<double>& loadings = terms.forecast.loadings;
    loadings.insert(loadings.begin() + place % 2, random.uniform(-0.2, 0.2));
  }
  return terms;
}

// The first `shaped` questions are of the new kinds.
ModelTerms randomTerms(Random& random, Family family, std::size_t shaped, std::size_t size) {
  ModelTerms terms;
  if (family == Family::scenarios) terms.latent = ScenarioTerms{{"A", "B", "C"}, {0.5, 0.3, 0.2}};
  if (family == Family::factors) terms.latent = FactorTerms{{{0, 1}, {0, 1}}};
  for (std::size_t i = 0; i < size; ++i) {
    const Answers answers = i < shaped ? randomAnswers(random) : Answers();
    terms.indicators.push_back(randomIndicator(random, family, answers, i));
  }
  return terms;
}

// The graded response model as a textbook has it: a standard normal value, cut at thresholds.
struct Thresholds {
  std::vector<double> cuts{-HUGE_VAL};
  double floor = 0;

  Thresholds(const Answers& answers, const Estimate& estimate) {
    const int count = answers.categories();
    if (const auto* yes = std::get_if<double>(&estimate)) {
      cuts.push_back(inverseCdf(1 - *yes));
    } else if (const auto* chances = std::get_if<Distribution>(&estimate)) {
      floor = std::min(0.01 / count, std::ranges::min(*chances) / 2);
      double below = 0;
      for (int c = 0; c + 1 < count; ++c) {
        cuts.push_back(inverseCdf(below += ((*chances)[c] - floor) / (1 - count * floor)));
      }
    } else {
      const auto [median, low, high] = std::get<Range>(estimate);
      floor = 0.01 / count;
      for (int c = 0; c + 1 < count; ++c) {
        const double edge = answers.max * (c + (answers.closedMin ? 1 : 0)) / answers.bins;
        cuts.push_back(inverseCdf(0.9) * (edge - median) /
                       (edge < median ? median - low : high - median));
      }
    }
    cuts.push_back(HUGE_VAL);
  }

  // Where the latents give the value this mean, and leave it this sd.
  double chance(Category c, double mean, double sd) const {
    const double mass = cdf((cuts[c + 1] - mean) / sd) - cdf((cuts[c] - mean) / sd);
    return floor + (1 - floor * static_cast<double>(cuts.size() - 1)) * mass;
  }
};

double integratedProbability(const ModelTerms& terms, const Outcome& outcome) {
  long double sum = 0;
  if (const auto* scenarios = std::get_if<ScenarioTerms>(&terms.latent)) {
    for (std::size_t k = 0; k < scenarios->weights.size(); ++k) {
      double product = scenarios->weights[k];
      for (std::size_t i = 0; i < outcome.size(); ++i) {
        const auto& [answers, forecast] = terms.indicators[i];
        product *= Thresholds(answers, forecast.byScenario[k]).chance(outcome[i], 0, 1);
      }
      sum += product;
    }
    return static_cast<double>(sum);
  }
  std::vector<Thresholds> items;
  items.reserve(outcome.size());
  for (const auto& [answers, forecast] : terms.indicators)
    items.emplace_back(answers, *forecast.overall);
  constexpr double kStep = 0.125;
  constexpr int kReach = 68;
  const int across = std::holds_alternative<FactorTerms>(terms.latent) ? kReach : 0;
  const auto weight = [](int node) {
    return kStep * std::exp(-kStep * kStep * node * node / 2) / std::sqrt(2 * std::numbers::pi);
  };
  for (int j = -kReach; j <= kReach; ++j) {
    for (int k = -across; k <= across; ++k) {
      double product = weight(j) * (across > 0 ? weight(k) : 1);
      for (std::size_t i = 0; i < items.size(); ++i) {
        const std::vector<double>& loadings = terms.indicators[i].forecast.loadings;
        const double first = loadings[0], second = across > 0 ? loadings[1] : 0;
        product *= items[i].chance(outcome[i], kStep * (first * j + second * k),
                                   std::sqrt(1 - first * first - second * second));
      }
      sum += product;
    }
  }
  return static_cast<double>(sum);
}

Estimate shown(const State& state, std::size_t i) {
  return state.view(Detail::prices).indicators[i].estimate;
}

void checkPrices(const State& state, std::size_t i, const Distribution& wanted, double tolerance) {
  const std::vector<double> prices = state.prices(i);
  REQUIRE(prices.size() == wanted.size());
  for (std::size_t c = 0; c < wanted.size(); ++c) CHECK_NEAR(prices[c], wanted[c], tolerance);
}

void checkRange(const State& state, std::size_t i, const Range& wanted, double tolerance) {
  const Range range = std::get<Range>(shown(state, i));
  CHECK_NEAR(range.low, wanted.low, tolerance);
  CHECK_NEAR(range.median, wanted.median, tolerance);
  CHECK_NEAR(range.high, wanted.high, tolerance);
}

StatePtr afterBet(const StatePtr& state, const Move& move) {
  return quoteBet(state, 10, move).after;
}

BuyMove purchase(std::size_t i, Category answer, double credits) {
  return {i, answer, answer, Money::roundedDown(credits)};
}

// An answer and a purchase leave the latent far from normal.
StatePtr withPast(const StatePtr& state) {
  return afterBet(state->withStatus(state->size() - 1, Status::final, kYes), purchase(0, 0, 15));
}

StatePtr joined(const StatePtr& state, const Answers& answers, const Estimate& estimate) {
  Forecast forecast{estimate};
  if (state->family() == Family::continuous) forecast.loadings = {0.7};
  if (state->family() == Family::factors) forecast.loadings = {0.7, 0.2};
  return state->withIndicator({answers, forecast});
}

// A parameter move of the latent, or of one of the first `shaped` questions.
Move randomMove(Random& random, const State& state, const ModelTerms& terms, std::size_t shaped) {
  const std::size_t i = random.below(shaped);
  const auto& [answers, forecast] = terms.indicators[i];
  if (state.family() == Family::scenarios) {
    const Estimate estimate =
        randomEstimate(random, answers, std::holds_alternative<Range>(forecast.byScenario[0]));
    if (random.chance(0.3)) return WeightsMove{{0.2, 0.3, 0.5}};
    return PriceMove{i, estimate};
  }
  if (random.chance(0.4)) return LatentMove{random.uniform(-0.7, 0.7), random.uniform(0.7, 1.3)};
  if (answers.kind == AnswerKind::numeric)
    return PriceMove{i, randomEstimate(random, answers, true)};
  Forecast weaker{.loadings = forecast.loadings};
  for (double& loading : weaker.loadings) loading *= random.uniform(0.6, 0.9);
  return StateMove{{{i, weaker}}};
}

TEST_CASE("shaped questions' probabilities match an independent integration") {
  Random random(61);
  for (int trial = 0; trial < casesOr(30); ++trial) {
    CAPTURE(trial);
    const ModelTerms terms = randomTerms(random, kEveryFamily[trial % 3], 4, 6);
    const StatePtr state = unpackState(openState(terms)->pack());
    for (int draw = 0; draw < 3; ++draw) {
      const Outcome outcome = workload::randomOutcome(random, *state);
      CHECK_NEAR(state->logProbability(outcome), std::log(integratedProbability(terms, outcome)),
                 1e-9);
    }
  }
}

TEST_CASE("a distribution opens at its own prices, in a new market and in a running one") {
  Random random(62);
  for (int trial = 0; trial < casesOr(24); ++trial) {
    CAPTURE(trial);
    StatePtr state = openState(randomTerms(random, kEveryFamily[trial % 3], 1, 8));
    if (trial % 2 == 1) state = withPast(state);
    const Answers answers = trial % 4 < 2 ? choiceOf(20) : randomAnswers(random);
    const Distribution wanted = randomDistribution(random, answers.categories());
    checkPrices(*joined(state, answers, wanted), 8, wanted, 1e-9);
  }
}

TEST_CASE("a lopsided range opens as it was typed, and a small bet hardly changes it") {
  Random random(63);
  for (int trial = 0; trial < 6; ++trial) {
    CAPTURE(trial);
    StatePtr state = openState(randomTerms(random, kEveryFamily[trial % 3], 0, 8));
    if (trial % 2 == 1) state = withPast(state);
    for (const Range& typed : {Range{150, 100, 600}, {12, 3, 900}, {700, 20, 701}}) {
      const StatePtr longer = joined(state, kLoaves, typed);
      checkRange(*longer, 8, typed, 1e-4);
      checkRange(*afterBet(longer, purchase(8, 5, 0.0001)), 8, typed, 25);
    }
  }
}

TEST_CASE("a price move on a lopsided question keeps the median and the width that it asks for") {
  Random random(64);
  for (int trial = 0; trial < 6; ++trial) {
    CAPTURE(trial);
    StatePtr state = joined(openState(randomTerms(random, kEveryFamily[trial % 3], 0, 8)), kLoaves,
                            Range{150, 100, 600});
    if (trial % 2 == 1) state = afterBet(state, purchase(8, 12, 0.2));
    const Range range =
        std::get<Range>(shown(*afterBet(state, PriceMove{8, Range{260, 160, 560}}), 8));
    CHECK_NEAR(range.median, 260, 0.1);
    CHECK_NEAR(range.high - range.low, 400, 0.1);
  }
}

TEST_CASE("nothing lies beyond a closed end") {
  const Answers both{AnswerKind::numeric, 0, 40, 4, false, true, true};
  CHECK(both.categories() == 4);
  CHECK(kLoaves.categories() == 41);
  CHECK(both.edge(0) == 10);
  CHECK(both.valueAt(-7) == 0);
  CHECK(both.valueAt(7) == 40);
  for (const auto& [value, category] : {std::pair(0, 0), {9, 0}, {10, 1}, {30, 3}, {40, 3}}) {
    CHECK(both.categoryOf(value) == category);
  }
  CHECK(kLoaves.categoryOf(1001) == 40);
  CHECK(refusalOf([] { Answers{AnswerKind::numeric, 0, 40, 2, false, true, true}.validate(); }) ==
        "bins");
  Random random(65);
  for (const Family family : kEveryFamily) {
    const StatePtr state = openState(randomTerms(random, family, 0, 6));
    CHECK(refusalOf([&] { joined(state, both, Range{10, -1, 21}); }) == "low");
    const StatePtr pushed = afterBet(joined(state, both, Range{10, 2, 18}), purchase(6, 0, 40));
    CHECK(std::get<Range>(shown(*pushed, 6)).low >= 0);
    checkRange(*pushed->withStatus(6, Status::final, 3), 6, {35, 30, 40}, 0);
  }
}

TEST_CASE("a choice trades as an ordinary market of its answers") {
  Random random(66);
  const Distribution opening{0.45, 0.05, 0.05, 0.45};
  for (const Family family : kEveryFamily) {
    const StatePtr state =
        joined(openState(randomTerms(random, family, 0, 6)), choiceOf(4), opening);
    // Spending the liquidity divides the price of whatever is not bought by e.
    const double e = std::numbers::e;
    BuyMove move = purchase(6, 1, 10);
    checkPrices(*afterBet(state, move), 6, {0.45 / e, 1 - 0.95 / e, 0.05 / e, 0.45 / e}, 1e-6);
    move.against = true;
    const double rest = (1 - 0.05 / e) / 0.95;
    checkPrices(*afterBet(state, move), 6, {0.45 * rest, 0.05 / e, 0.05 * rest, 0.45 * rest}, 1e-6);
    const Distribution news{0.1, 0.2, 0.3, 0.4};
    checkPrices(*afterBet(state, NewsMove{6, news}), 6, news, 1e-6);
    CHECK(shown(*state->withStatus(6, Status::final, 2), 6) == Estimate(Distribution{0, 0, 1, 0}));

    CHECK(refusalOf([&] { afterBet(state, NewsMove{6, Range{1, 0, 2}}); }) == "distribution");
    CHECK(refusalOf([&] { afterBet(state, NewsMove{6, Distribution{0.5, 0.5}}); }) ==
          "distribution");
    if (family == Family::scenarios) {
      checkPrices(
          *afterBet(withPast(afterBet(state, purchase(6, 1, 3))->withIndicator({{}, {0.5}})),
                    PriceMove{6, news}),
          6, news, 1e-9);
    } else {
      CHECK(refusalOf([&] { afterBet(state, PriceMove{6, news}); }) == "distribution");
    }
  }
}

TEST_CASE("shaped questions' stakes and deposits are never below enumeration") {
  Random random(67);
  for (int trial = 0; trial < casesOr(60); ++trial) {
    CAPTURE(trial);
    // The larger markets have too many outcomes for the bounds to list them.
    const bool isSmall = trial % 4 == 0;
    const std::size_t shaped = isSmall ? 2 : 5;
    const ModelTerms terms = randomTerms(random, kEveryFamily[trial % 3], shaped, isSmall ? 7 : 9);
    StatePtr state = openState(terms);
    if (isSmall && state->family() != Family::factors) {
      double surprise = 0;
      forEachOutcome(state->roster(), [&](const Outcome& outcome) {
        surprise = std::max(surprise, -state->logProbability(outcome));
      });
      CHECK(surpriseBound(*state, 0) >= surprise - 1e-9);
    }
    if (trial % 2 == 1) state = withPast(state);
    const Plan plan = state->plan(randomMove(random, *state, terms, shaped), 1);
    CHECK(state->apply(plan.step)->pack() == plan.after->pack());
    const std::array legs{Leg{state, plan.after}};
    CHECK(lossBound(legs, state->roster()) >=
          workload::worstLossFound(random, legs, state->roster()) - 1e-10);
  }
}

TEST_CASE("a move on a shaped question that is sold at once returns its stake") {
  Random random(68);
  for (int trial = 0; trial < casesOr(18); ++trial) {
    CAPTURE(trial);
    const ModelTerms terms = randomTerms(random, kEveryFamily[trial % 3], 2, 6);
    workload::Holder holder{openState(terms)};
    holder.bet(randomMove(random, *holder.now, terms, 2));
    const double stake = holder.position.paidIn.credits();
    CHECK_NEAR(holder.sell(1).cash.credits(), stake, 1e-4);
  }
}

}  // namespace shapes
}  // namespace
}  // namespace lavex::testing
