#include <algorithm>
#include <numbers>
#include <numeric>

#include "engine/analysis/conditional.h"
#include "engine/analysis/futures.h"
#include "engine/analysis/signal.h"
#include "engine/analysis/total.h"
#include "engine/analysis/watch.h"
#include "tests/analysis/markets.h"
#include "tests/engine/near.h"
#include "tests/scenario/war.h"

namespace lavex::testing {
namespace {

double entropyOf(const View& view) {
  double entropy = 0;
  for (const ScenarioView& scenario : view.scenarios)
    entropy -= scenario.weight * std::log2(scenario.weight);
  return entropy;
}

// The part of the uncertainty that is left on average once this question is answered.
double shareLeft(const StatePtr& state, std::size_t indicator) {
  const Mixture now = state->posterior({}, Fineness::allIndicators);
  const View before = state->view(Detail::latent);
  double left = 0;
  for (int answer = 0; answer < now.categories(indicator); ++answer) {
    const double chance = chanceOf(*state, indicator, answer);
    if (before.latents.empty()) {
      left += chance *
              entropyOf(state->withStatus(indicator, Status::final, answer)->view(Detail::latent)) /
              entropyOf(before);
      continue;
    }
    for (std::size_t factor = 0; factor < before.latents.size(); ++factor) {
      double sum = 0;
      double squares = 0;
      for (std::size_t k = 0; k < now.nodes(); ++k) {
        const double mass = std::exp(now.logWeights[k] + now.row(indicator, answer)[k]);
        sum += mass * now.latents[factor][k];
        squares += mass * now.latents[factor][k] * now.latents[factor][k];
      }
      left += (squares - sum * sum / chance) / std::pow(before.latents[factor].sd, 2) /
              before.latents.size();
    }
  }
  return left;
}

TEST_CASE("what to watch ranks the unresolved questions by what their answers would remove") {
  for (const StatePtr& state : smallMarkets()) {
    const std::vector<Insight> insights = whatToWatch(*state);
    REQUIRE(insights.size() == 4);
    CHECK(std::ranges::is_sorted(insights, std::greater(), &Insight::bits));
    for (const Insight& insight : insights) {
      CHECK_NEAR(insight.share, 1 - shareLeft(state, insight.indicator), 1e-5);
    }
  }
  // With slope 1 and intercept 0, P(YES | z) is uniform, and its mean entropy is half a nat.
  const Insight insight = whatToWatch(*plainMarket(3, 0.5, std::sqrt(0.5))).front();
  CHECK_NEAR(insight.bits, 1 - 0.5 / std::numbers::ln2, 1e-7);
  CHECK_NEAR(insight.share, 1 / std::numbers::pi, 1e-9);
}

TEST_CASE("futures follow the market's belief, keep the evidence, and repeat with their seed") {
  for (const StatePtr& state : smallMarkets(0)) {
    double both = 0;
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
      for (const Future& future : sampleFutures(*state, {}, kFuturesMax, seed)) {
        REQUIRE(future.outcome[4] == state->roster()[4].value);
        both += future.outcome[1] == future.outcome[2] ? 1.0 / (25 * kFuturesMax) : 0;
      }
    }
    double expected = 0;
    forEachFuture(*state, [&](const Outcome& outcome, double probability) {
      expected += outcome[1] == outcome[2] ? probability : 0;
    });
    CHECK_NEAR(both, expected, 0.025);
    CHECK(sampleFutures(*state, {}, 9, 7).back().outcome ==
          sampleFutures(*state, {}, 9, 7).back().outcome);
    CHECK(refusalOf([&] { sampleFutures(*state, {}, kFuturesMax + 1, 0); }) == "count");
  }
}

TEST_CASE("futures keep to their outlook or scenario") {
  const StatePtr state = plainMarket(20, 0.5, 0.8);
  const Condition badly = conditionOf(*state, Outlook::low);
  CHECK_NEAR(badly.to, -0.8416, 0.002);
  for (const Future& future : sampleFutures(*state, badly, 50, 1))
    CHECK(future.latents[0] < badly.to);
  CHECK(refusalOf([&] { sampleFutures(*state, {.from = 90}, 1, 0); }) == "given");

  const StatePtr war = openState(warTerms());
  for (const Future& future : sampleFutures(*war, {.scenario = 2}, 50, 1))
    CHECK(future.scenario == 2);
  CHECK(refusalOf([&] { conditionOf(*war, Outlook::low); }) == "outlook");
}

TEST_CASE("a what-if gives the conditional probabilities") {
  for (const StatePtr& state : smallMarkets(0)) {
    double supposed = 0;
    double both = 0;
    forEachFuture(*state, [&](const Outcome& outcome, double probability) {
      if (outcome[0] != kYes || outcome[2] != kNo) return;
      supposed += probability;
      both += outcome[1] * probability;
    });
    const std::vector<Supposition> suppositions{{0, kYes}, {2, kNo}, {3, kLeftOut}};
    CHECK_NEAR(priceOf(supposing(*state, suppositions), 1), both / supposed, 1e-7);
    CHECK(refusalOf([&] { supposing(*state, {{{1, kNo}, {4, kNo}}}); }) == "[1].questionId");
    CHECK(refusalOf([&] { supposing(*state, {{{1, kNo}, {1, kYes}}}); }) == "[1].questionId");
    CHECK(refusalOf([&] { supposing(*state, {{{1, 2}}}); }) == "[0].outcome");
  }
}

TEST_CASE("prices given a stretch of the latent match the orthant formula") {
  const ConditionalView view = viewGiven(*plainMarket(3, 0.5, 0.6), {.from = 0});
  CHECK_NEAR(view.probability, 0.5, 1e-10);
  CHECK_NEAR(std::get<double>(view.given[0]), 0.5 + std::asin(0.6) / std::numbers::pi, 1e-10);
  CHECK_NEAR(std::get<double>(view.otherwise[0]), 0.5 - std::asin(0.6) / std::numbers::pi, 1e-10);
  CHECK(viewGiven(*plainMarket(3, 0.5, 0.6), {}).otherwise.empty());
  CHECK(viewGiven(*plainMarket(3, 0.5, 0.6), {.from = 90}).given.empty());
}

TEST_CASE("prices given a scenario are its own, and the others' mix otherwise") {
  const ConditionalView view = viewGiven(*openState(warTerms()), {.scenario = 1});
  CHECK_NEAR(view.probability, 0.5, 1e-14);
  CHECK_NEAR(std::get<double>(view.given[0]), 0.6, 1e-14);
  CHECK_NEAR(std::get<double>(view.otherwise[0]), (0.2 * 0.1 + 0.3 * 0.95) / 0.5, 1e-14);
  CHECK_NEAR(std::get<Range>(view.given[4]).median, 50, 1e-8);
  CHECK_NEAR(std::get<Range>(view.given[4]).high, 70, 1e-8);
}

TEST_CASE("a weighted total matches enumeration") {
  for (StatePtr state : smallMarkets(0)) {
    const std::size_t latents = state->view(Detail::latent).latents.size();
    state = state->withIndicator({{AnswerKind::ordered, 0, 0, 4},
                                  {Range{1.5, 0.5, 2.5}, std::vector<double>(latents, 0.4)}});
    std::vector<std::int64_t> weights{3, -2, 0, 55, 7};
    weights.resize(state->size(), -4);
    const TotalDistribution total = weightedTotal(*state, weights);
    std::vector<double> expected(total.probabilities.size());
    double mean = 0;
    double atLeast = 0;
    forEachFuture(*state, [&](const Outcome& outcome, double probability) {
      std::int64_t sum = 0;
      for (std::size_t i = 0; i < outcome.size(); ++i)
        sum += weights[i] * std::max<int>(outcome[i], 0);
      expected.at(sum - total.lowest) += probability;
      mean += sum * probability;
      atLeast += sum >= 3 ? probability : 0;
    });
    for (std::size_t step = 0; step < expected.size(); ++step)
      CHECK_NEAR(total.probabilities[step], expected[step], 1e-6);
    CHECK_NEAR(total.mean(), mean, 1e-4);
    CHECK_NEAR(total.atLeast(3), atLeast, 1e-6);
  }
}

TEST_CASE("a total over many questions has the known distribution, and bad weights are refused") {
  // P(YES | z) is uniform here, so every count is equally likely.
  const StatePtr state = plainMarket(200, 0.5, std::sqrt(0.5));
  for (const double probability :
       weightedTotal(*state, std::vector<std::int64_t>(200, 1)).probabilities) {
    CHECK_NEAR(probability, 1.0 / 201, 1e-11);
  }
  CHECK(refusalOf([&] { weightedTotal(*state, std::vector<std::int64_t>(3, 1)); }) == "weights");
  CHECK(refusalOf([&] { weightedTotal(*state, std::vector<std::int64_t>(200, 101)); }) ==
        "weights");
  CHECK(refusalOf([] { weightedTotal(*openState(warTerms()), std::vector<std::int64_t>(5, 1)); }) ==
        "weights[4]");
}

TEST_CASE("the advised number of questions is the fewest that reach a ratio of 1") {
  const auto advice = [](std::size_t size) {
    const StatePtr state = plainMarket(size, 0.3, 0.25);
    return adviseOnSignal(*state, state->signalToNoise());
  };
  const std::size_t needed = 4 + advice(4).moreQuestions.value();
  CHECK(advice(needed).ratio >= 1);
  CHECK(advice(needed).moreQuestions == 0);
  CHECK(advice(needed - 1).ratio < 1);

  const StatePtr blind =
      openState({ScenarioTerms{{"a", "b"}, {0.5, 0.5}}, {byScenario({0.4, 0.4})}});
  CHECK(!adviseOnSignal(*blind, blind->signalToNoise()).moreQuestions);
}

}  // namespace
}  // namespace lavex::testing
