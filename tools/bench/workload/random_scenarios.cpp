#include "tools/bench/workload/random_scenarios.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>

#include "engine/families/families.h"
#include "engine/numeric/normal.h"

namespace lavex::workload {
namespace {

std::vector<double> shakenWeights(Random& random, std::vector<double> weights, double size) {
  for (double& weight : weights) {
    weight = std::max(weight, 1e-4) * std::exp(random.uniform(-size, size));
  }
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return weights;
}

Move trialMove(Random& random, const State& state, ScenarioBet kind) {
  const View view = state.view(Detail::full);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (state.roster()[i].isOpen()) open.push_back(i);
  }
  std::vector<double> weights;
  for (const ScenarioView& scenario : view.scenarios) {
    if (!scenario.foldedInto) weights.push_back(scenario.weight);
  }
  const std::size_t i = open[random.below(open.size())];
  const std::size_t k = random.below(view.scenarios.size());
  const double size = random.uniform(0.1, 1);
  const auto within = [&](std::size_t question, std::size_t scenario, double by) {
    return nudged(random, view.indicators[question].conditional[scenario], by);
  };
  if (kind == ScenarioBet::weights) return WeightsMove{shakenWeights(random, weights, size)};
  if (kind == ScenarioBet::news) return NewsMove{i, nudged(random, view.indicators[i].estimate, 2)};
  if (kind == ScenarioBet::price)
    return PriceMove{i, nudged(random, view.indicators[i].estimate, 2)};
  if (kind == ScenarioBet::conditional) return ConditionalMove{i, {.scenario = k}, within(i, k, 2)};
  if (kind == ScenarioBet::proposal) {
    ProposalMove move{"proposal " + std::to_string(random.below(1'000'000'000)), k,
                      random.uniform(0.01, 0.3)};
    for (const std::size_t question : open) {
      if (question == i || random.chance(size / 2))
        move.indicators.push_back({question, {within(question, k, 3)}});
    }
    return move;
  }
  // Many scenarios lie close together, and a larger shake would swap them.
  const double shake = size * std::min(1.0, 16.0 / (view.scenarios.size() * view.scenarios.size()));
  StateMove move{.weights = shakenWeights(random, weights, size)};
  for (const std::size_t question : open) {
    Forecast& forecast = move.indicators.emplace_back(Revision{question}).forecast;
    for (std::size_t scenario = 0; scenario < view.scenarios.size(); ++scenario) {
      forecast.byScenario.push_back(within(question, scenario, shake));
    }
  }
  return move;
}

}  // namespace

ModelTerms randomScenarioTerms(Random& random, std::size_t scenarios, const MarketShape& shape) {
  ScenarioTerms latent{{}, shakenWeights(random, std::vector<double>(scenarios, 1), 1.5)};
  for (std::size_t k = 0; k < scenarios; ++k)
    latent.names.push_back("scenario " + std::to_string(k));
  ModelTerms terms{std::move(latent)};
  const bool onOneScale = random.chance(0.5);
  const double strongest = random.uniform(0.8, 3);
  for (std::size_t i = 0; i < shape.unresolved + shape.resolved; ++i) {
    IndicatorTerms& indicator = terms.indicators.emplace_back();
    if (random.chance(shape.binnedShare))
      indicator.answers = {AnswerKind::numeric, 0, 100, shape.bins};
    const double centre = random.sign() * random.uniform(0, random.chance(0.1) ? 10 : 2);
    const double strength = random.sign() * random.uniform(0.1, strongest);
    for (std::size_t k = 0; k < scenarios; ++k) {
      const double place = onOneScale ? 2.0 * k / (scenarios - 1) - 1 + random.uniform(-0.1, 0.1)
                                      : random.uniform(-1, 1);
      const double median = 50 + 2 * centre + 8 * strength * place;
      const double half = random.uniform(12, 20);
      indicator.forecast.byScenario.push_back(indicator.answers.isYesNo()
                                                  ? Estimate(logistic(centre + strength * place))
                                                  : Range{median, median - half, median + half});
    }
  }
  return terms;
}

StatePtr randomScenarioMarket(Random& random, std::size_t scenarios, const MarketShape& shape,
                              std::size_t pending) {
  StatePtr state =
      resolveLast(random, openState(randomScenarioTerms(random, scenarios, shape)), shape.resolved);
  const Outcome answers = randomOutcome(random, *state);
  for (std::size_t i = 0; i < pending; ++i) {
    state =
        state->withStatus(i, random.chance(0.5) ? Status::closed : Status::provisional, answers[i]);
  }
  return state;
}

std::string_view nameOf(ScenarioBet kind) {
  constexpr std::array kNames{"weights", "news", "price", "conditional", "state", "proposal"};
  return kNames[static_cast<std::size_t>(kind)];
}

Move randomScenarioMove(Random& random, const State& state, ScenarioBet kind) {
  return firstTaken(state, [&] { return trialMove(random, state, kind); });
}

}  // namespace lavex::workload
