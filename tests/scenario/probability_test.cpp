#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <numbers>
#include <numeric>

#include "engine/model/limits.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tests/scenario/war.h"
#include "tools/bench/workload/random_scenarios.h"

namespace lavex::testing {
namespace {

// Straight from the rules, in the question's own units.
long double literalChance(const Answers& answers, const Estimate& estimate, Category category) {
  if (category == kLeftOut) return 1;
  if (answers.isYesNo()) {
    return category == kYes ? std::get<double>(estimate) : 1.0L - std::get<double>(estimate);
  }
  const auto [median, low, high] = std::get<Range>(estimate);
  const long double sd = (high - low) / (2 * 1.2815515655446004L);
  const auto below = [&, median = median](int edge) -> long double {
    if (edge < 0 || edge > answers.bins) return edge < 0 ? 0 : 1;
    const long double value = answers.min + (answers.max - answers.min) * edge / answers.bins;
    return std::erfc((median - value) / sd / std::numbers::sqrt2_v<long double>) / 2;
  };
  return 0.99L * (below(category) - below(category - 1)) + 0.01L / (answers.bins + 2);
}

double literalLogProbability(const ModelTerms& terms, const Outcome& outcome) {
  const std::vector<double>& weights = std::get<ScenarioTerms>(terms.latent).weights;
  long double sum = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    long double product = weights[k];
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      const auto& [answers, forecast] = terms.indicators[i];
      product *= literalChance(answers, forecast.byScenario[k], outcome[i]);
    }
    sum += product;
  }
  return static_cast<double>(std::log(sum));
}

constexpr const char* kCarcinomaPath = "../shared/data/latent/carcinoma.csv";

std::vector<Outcome> carcinomaSlides() {
  std::ifstream file(kCarcinomaPath);
  std::vector<Outcome> slides;
  for (std::string line; std::getline(file, line);) {
    Outcome slide;
    for (const char rating : line) {
      if (rating == '1' || rating == '2') slide.push_back(rating == '2' ? kYes : kNo);
    }
    if (slide.size() == 7) slides.push_back(slide);
  }
  return slides;
}

// One round of EM, with the engine's own posterior as its E step.
ModelTerms refitted(ModelTerms terms, const std::vector<Outcome>& slides) {
  const StatePtr state = openState(terms);
  std::vector<double>& weights = std::get<ScenarioTerms>(terms.latent).weights;
  std::vector<double> totals(weights.size());
  std::vector<std::vector<double>> yeses(7, totals);
  const Mixture mixture = state->posterior({}, Fineness::allIndicators);
  for (const Outcome& slide : slides) {
    const double logProbability = state->logProbability(slide);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      double log = mixture.logWeights[k] - logProbability;
      for (std::size_t i = 0; i < 7; ++i) log += mixture.row(i, slide[i])[k];
      totals[k] += std::exp(log);
      for (std::size_t i = 0; i < 7; ++i) yeses[i][k] += slide[i] * std::exp(log);
    }
  }
  for (std::size_t k = 0; k < weights.size(); ++k) {
    weights[k] = totals[k] / slides.size();
    for (std::size_t i = 0; i < 7; ++i) {
      terms.indicators[i].forecast.byScenario[k] =
          std::clamp(yeses[i][k] / totals[k], kProbabilityMin, kProbabilityMax);
    }
  }
  return terms;
}

TEST_CASE("log probabilities match the literal sum, in mixed markets of any size") {
  workload::Random random(1);
  for (const std::size_t size : {1, 5, 40, 400}) {
    for (const std::size_t scenarios : {2, 5, 16}) {
      const ModelTerms terms = workload::randomScenarioTerms(
          random, scenarios, {.unresolved = size, .binnedShare = 0.3, .bins = 37});
      const StatePtr state = openState(terms);
      for (int trial = 0; trial < 5; ++trial) {
        const Outcome outcome = workload::randomOutcome(random, *state, 0.1);
        CHECK_NEAR(state->logProbability(outcome), literalLogProbability(terms, outcome), 1e-9);
      }
    }
  }
}

TEST_CASE("the carcinoma ratings reach their published log-likelihoods" *
          doctest::skip(!std::filesystem::exists(kCarcinomaPath))) {
  const std::vector<Outcome> slides = carcinomaSlides();
  REQUIRE(slides.size() == 118);
  for (const auto& [classes, published] : {std::pair(2, -317.2568), {3, -293.705}}) {
    ScenarioTerms latent;
    std::vector<double> start;
    for (int k = 0; k < classes; ++k) {
      latent.names.push_back(std::to_string(k));
      latent.weights.push_back(1.0 / classes);
      start.push_back((k + 0.5) / classes);
    }
    ModelTerms terms{latent, std::vector<IndicatorTerms>(7, byScenario(start))};
    for (int round = 0; round < 200; ++round) terms = refitted(terms, slides);
    const StatePtr state = openState(terms);
    double logLikelihood = 0;
    for (const Outcome& slide : slides) logLikelihood += state->logProbability(slide);
    // The published fits have probabilities of 0 and 1, which the limits keep a millionth away.
    CHECK_NEAR(logLikelihood, published, 1e-3);
  }
}

TEST_CASE("an answer updates the weights and the prices by Bayes' rule, and N/A does not") {
  const StatePtr state = openState(warTerms());
  const StatePtr yes = state->withStatus(0, Status::provisional, kYes);
  const double total = 0.2 * 0.1 + 0.5 * 0.6 + 0.3 * 0.95;
  CHECK_NEAR(priceOf(state, 0), total, 1e-14);
  CHECK_NEAR(weightOf(yes, 2), 0.3 * 0.95 / total, 1e-14);
  CHECK_NEAR(priceOf(yes, 1), (0.02 * 0.9 + 0.3 * 0.4 + 0.285 * 0.05) / total, 1e-14);
  CHECK(priceOf(yes, 0) == 1);
  CHECK_NEAR(weightOf(yes->withStatus(0, Status::closed), 2), 0.3, 1e-14);
  CHECK_NEAR(weightOf(state->withStatus(0, Status::final), 2), 0.3, 1e-14);
}

TEST_CASE("a number shows what was typed in each scenario, and its percentiles overall") {
  const ModelTerms terms = warTerms();
  const IndicatorView view = openState(terms)->view(Detail::full).indicators[4];
  CHECK_NEAR(std::get<Range>(view.conditional[2]).low, 65, 1e-10);
  CHECK_NEAR(std::reduce(view.categories.begin(), view.categories.end()), 1, 1e-12);
  const auto below = [](double value) {
    const auto part = [&](double median, double half) {
      return std::erfc((median - value) / (half / 1.2815515655446004) / std::numbers::sqrt2) / 2;
    };
    return 0.2 * part(20, 15) + 0.5 * part(50, 20) + 0.3 * part(75, 10);
  };
  const Range overall = std::get<Range>(view.estimate);
  CHECK_NEAR(below(overall.low), 0.1, 1e-10);
  CHECK_NEAR(below(overall.median), 0.5, 1e-10);
  CHECK_NEAR(below(overall.high), 0.9, 1e-10);
}

TEST_CASE("a contrast is the gap in the count of telling answers over its spread") {
  const StatePtr state = openState(
      {ScenarioTerms{{"a", "b"}, {0.5, 0.5}}, {byScenario({0.2, 0.8}), byScenario({0.9, 0.5})}});
  const ScenarioContrast contrast = state->signalToNoise().contrasts.at(0);
  CHECK_NEAR(contrast.signal, 0.6 + 0.4, 1e-12);
  CHECK_NEAR(contrast.noise, std::sqrt((0.16 + 0.09) / 2 + (0.16 + 0.25) / 2), 1e-12);
  CHECK(openState(warTerms())->signalToNoise().contrasts.size() == 3);
}

TEST_CASE("bad terms are refused by field") {
  const auto refusal = [](const auto& change) {
    ModelTerms terms = warTerms();
    change(std::get<ScenarioTerms>(terms.latent), terms.indicators);
    return refusalOf([&] { openState(terms); });
  };
  CHECK(refusal([](auto& latent, auto&) { latent = {{"alone"}, {1}}; }) == "latent.classes");
  CHECK(refusal([](auto& latent, auto&) { latent.weights[1] = 0; }) == "latent.classes[1].weight");
  CHECK(refusal([](auto& latent, auto&) { latent.weights[1] = 0.9; }) == "latent.classes.weights");
  CHECK(refusal([](auto& latent, auto&) { latent.names[2] = "collapse"; }) ==
        "latent.classes[2].name");
  CHECK(refusal([](auto& latent, auto&) { latent.weights = {0.33, 0.33, 0.33}; }) == "not refused");
  CHECK(refusal([](auto&, auto& all) { all[1] = byScenario({0.5, 0.5}); }) ==
        "indicators[1].probabilities");
  CHECK(refusal([](auto&, auto& all) { all[1] = byScenario({0.5, 1, 0.5}); }) ==
        "indicators[1].probabilities[1]");
  CHECK(refusal([](auto&, auto& all) { all[0].forecast.loadings = {0.5}; }) ==
        "indicators[0].loading");
  CHECK(refusal([](auto&, auto& all) { all[4].forecast.byScenario[0] = Range{5, 9, 20}; }) ==
        "indicators[4].ranges[0].low");
}

TEST_CASE("a packed state comes back exactly, and a damaged one is refused or harmless") {
  const StatePtr state = moved(openState(warTerms()), ProposalMove{"truce", 1, 0.1, {{0, {0.2}}}})
                             ->withStatus(1, Status::provisional, kNo);
  const Packed packed = state->pack();
  CHECK(unpackState(packed)->pack() == packed);
  for (std::size_t at = 0; at < packed.reals.size(); ++at) {
    Packed damaged = packed;
    damaged.reals[at] = std::nan("");
    CHECK(refusalOf([&] { unpackState(damaged); }) == "damagedRecord");
  }
  for (std::size_t at = 0; at < packed.integers.size(); ++at) {
    for (const int value : {-1, 0, 3, 99}) {
      Packed damaged = packed;
      damaged.integers[at] = value;
      refusalOf([&] { CHECK(std::isfinite(weightOf(unpackState(damaged), 0))); });
    }
  }
}

}  // namespace
}  // namespace lavex::testing
