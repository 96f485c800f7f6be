#include "engine/position/expected_cost.h"

#include <algorithm>
#include <cmath>

#include "engine/analysis/belief.h"
#include "engine/analysis/scorer.h"
#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/position/quote.h"

namespace lavex {
namespace {

using analysis::Belief;

constexpr std::uint64_t kEntropySeed = 1;
// Where the trial bets aim. A stake that pays for more is shown as reaching these.
constexpr double kTrialDragSds = 4;
constexpr double kTrialProbability = 0.999;

// The questions' entropy given the node is exact, so only what they tell of it is sampled.
double sampledEntropy(const Belief& belief) {
  const Mixture& mixture = belief.mixture();
  double entropy = 0;
  for (const std::size_t i : belief.unresolved()) {
    for (int category = 0; category < mixture.categories(i); ++category) {
      const std::vector<double> chances = belief.chances(i, category);
      const std::span<const double> logs = mixture.row(i, category);
      for (std::size_t k = 0; k < logs.size(); ++k)
        entropy -= belief.weights()[k] * chances[k] * logs[k];
    }
  }
  analysis::UniformSampler sampler(kEntropySeed);
  analysis::Scorer scorer(belief);
  Outcome outcome(mixture.indicators(), kLeftOut);
  const std::size_t draws = analysis::sampleCount(belief);
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::size_t node = belief.nodeAt((draw + 0.5) / draws);
    belief.draw(node, sampler, outcome);
    scorer.score(outcome);
    double information = -scorer.logJoint();
    for (const std::size_t i : belief.unresolved()) information += mixture.row(i, outcome[i])[node];
    entropy += information / draws;
  }
  return entropy;
}

std::optional<View> viewAfter(const StatePtr& state, double liquidity, const Move& move,
                              Money stake, Detail detail) {
  try {
    return quoteBet(state, liquidity, move, stake).after->view(detail);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

// A bet on one scenario, against the other shown ones in their present proportions.
WeightsMove backing(const std::vector<ScenarioView>& scenarios, std::size_t favourite) {
  const double target = std::max(kTrialProbability, scenarios[favourite].weight);
  const double shrink = target == 1 ? 1 : (1 - target) / (1 - scenarios[favourite].weight);
  WeightsMove move;
  for (std::size_t k = 0; k < scenarios.size(); ++k) {
    if (scenarios[k].foldedInto) continue;
    move.weights.push_back(
        k == favourite ? target : std::max(kProbabilityMin, shrink * scenarios[k].weight));
  }
  return move;
}

std::optional<Depth::Price> nearestToEven(const State& state, const View& view) {
  std::optional<Depth::Price> nearest;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const double* price = std::get_if<double>(&view.indicators[i].estimate);
    if (!price || !state.roster()[i].isOpen()) continue;
    if (!nearest || std::abs(*price - 0.5) < std::abs(nearest->from - 0.5))
      nearest = {i, *price, *price};
  }
  return nearest;
}

}  // namespace

double expectedCost(const State& state, double liquidity) {
  const Belief belief(state, {}, Fineness::allIndicators);
  const std::optional<std::vector<Outcome>> outcomes = analysis::fewOutcomes(belief);
  if (!outcomes) return liquidity * std::max(0.0, sampledEntropy(belief));
  analysis::Scorer scorer(belief);
  double entropy = 0;
  for (const Outcome& outcome : *outcomes) {
    scorer.score(outcome);
    entropy -= std::exp(scorer.logJoint()) * scorer.logJoint();
  }
  return liquidity * std::max(0.0, entropy);
}

Depth depthOf(const StatePtr& state, double liquidity, Money stake) {
  const View view = state->view(Detail::prices);
  Depth depth;
  for (std::size_t factor = 0; factor < view.latents.size() && view.draggable; ++factor) {
    const LatentView& latent = view.latents[factor];
    // A long drag pushes prices to their limits and is slow to quote, so a short one goes first.
    double mean = latent.mean;
    for (const double sds : {1.0, kTrialDragSds}) {
      const LatentMove drag{latent.mean + sds * latent.sd, latent.sd, factor};
      mean = viewAfter(state, liquidity, drag, stake, Detail::latent)
                 .value_or(view)
                 .latents[factor]
                 .mean;
      if (mean < drag.mean - 1e-6 * latent.sd) break;
    }
    depth.means.push_back(mean);
  }
  for (std::size_t k = 0; k < view.scenarios.size() && view.draggable; ++k) {
    const Move bet = backing(view.scenarios, view.scenarios[k].foldedInto.value_or(k));
    depth.weights.push_back(
        viewAfter(state, liquidity, bet, stake, Detail::latent).value_or(view).scenarios[k].weight);
  }
  depth.price = nearestToEven(*state, view);
  if (depth.price) {
    const NewsMove yes{depth.price->indicator, std::max(kTrialProbability, depth.price->from)};
    const View after = viewAfter(state, liquidity, yes, stake, Detail::prices).value_or(view);
    depth.price->to = std::get<double>(after.indicators[yes.indicator].estimate);
  }
  return depth;
}

}  // namespace lavex
