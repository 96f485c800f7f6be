#include "engine/analysis/watch.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/analysis/belief.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

using analysis::Belief;

double entropyTerm(double probability) {
  return probability > 0 ? -probability * std::log(probability) : 0;
}

// Each latent in standard deviations from its mean, at each node.
std::vector<std::vector<double>> standardScores(const Belief& belief) {
  std::vector<std::vector<double>> scores = belief.mixture().latents;
  const std::vector<LatentView> latents = belief.latents();
  for (std::size_t factor = 0; factor < latents.size(); ++factor) {
    for (double& value : scores[factor])
      value = (value - latents[factor].mean) / latents[factor].sd;
  }
  return scores;
}

Insight latentInsight(const Belief& belief, const std::vector<std::vector<double>>& scores,
                      std::size_t indicator) {
  double nats = 0;
  double explained = 0;
  for (int category = 0; category < belief.mixture().categories(indicator); ++category) {
    std::vector<double> joint = belief.chances(indicator, category);
    const std::span<const double> logs = belief.mixture().row(indicator, category);
    double probability = 0;
    for (std::size_t k = 0; k < joint.size(); ++k) {
      probability += joint[k] *= belief.weights()[k];
      nats += joint[k] * logs[k];
    }
    nats += entropyTerm(probability);
    if (probability == 0) continue;
    for (const std::vector<double>& score : scores) {
      const double moment = dot(joint, score);
      explained += moment * moment / probability;
    }
  }
  return {indicator, std::max(0.0, nats) / std::numbers::ln2, explained / scores.size()};
}

// Of masses at the nodes, once folded scenarios are counted with their hosts.
double shownEntropy(std::span<const double> masses, std::span<const std::size_t> shown) {
  std::vector<double> totals(masses.size());
  for (std::size_t k = 0; k < masses.size(); ++k) totals[shown[k]] += masses[k];
  return std::transform_reduce(totals.begin(), totals.end(), 0.0, std::plus(), entropyTerm);
}

Insight scenarioInsight(const Belief& belief, std::span<const std::size_t> shown,
                        std::size_t indicator) {
  const double entropy = shownEntropy(belief.weights(), shown);
  double nats = entropy;
  for (int category = 0; category < belief.mixture().categories(indicator); ++category) {
    std::vector<double> joint = belief.chances(indicator, category);
    std::ranges::transform(joint, belief.weights(), joint.begin(), std::multiplies());
    nats += entropyTerm(std::reduce(joint.begin(), joint.end())) - shownEntropy(joint, shown);
  }
  nats = std::clamp(nats, 0.0, std::max(entropy, 0.0));
  return {indicator, nats / std::numbers::ln2, entropy > 1e-12 ? nats / entropy : 0};
}

}  // namespace

std::vector<Insight> whatToWatch(const State& state) {
  const Belief belief(state, {}, Fineness::oneIndicator);
  const std::vector<std::vector<double>> scores = standardScores(belief);
  const std::vector<std::size_t> shown = analysis::shownScenarios(state);
  std::vector<Insight> insights;
  for (const std::size_t i : belief.unresolved()) {
    insights.push_back(shown.empty() ? latentInsight(belief, scores, i)
                                     : scenarioInsight(belief, shown, i));
  }
  std::ranges::stable_sort(insights, std::greater(), &Insight::bits);
  return insights;
}

}  // namespace lavex
