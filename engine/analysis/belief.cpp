#include "engine/analysis/belief.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"

namespace lavex::analysis {

Belief::Belief(const State& state, const Condition& given, Fineness fineness)
    : mixture_(state.posterior(given, fineness)), weights_(nodes()), cumulative_(nodes()) {
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (isUnresolved(state.roster()[i])) unresolved_.push_back(i);
  }
  if (!std::isfinite(maximum(mixture_.logWeights))) return;
  const double logTotal = logSumExp(mixture_.logWeights);
  probability_ = std::min(1.0, std::exp(logTotal));
  for (std::size_t k = 0; k < nodes(); ++k) {
    weights_[k] = std::exp(mixture_.logWeights[k] -= logTotal);
  }
  std::partial_sum(weights_.begin(), weights_.end(), cumulative_.begin());
}

void Belief::requirePossible() const {
  if (probability_ == 0) refuseField("given", "is something that the market holds impossible");
}

std::vector<LatentView> Belief::latents() const {
  std::vector<LatentView> latents;
  if (probability_ == 0) return latents;
  for (const std::vector<double>& values : mixture_.latents) {
    const double mean = dot(values, weights_);
    double variance = 0;
    for (std::size_t k = 0; k < nodes(); ++k)
      variance += weights_[k] * (values[k] - mean) * (values[k] - mean);
    latents.push_back({mean, std::sqrt(variance)});
  }
  return latents;
}

std::vector<double> Belief::chances(std::size_t indicator, int category) const {
  std::vector<double> values(nodes());
  exponentiate(mixture_.row(indicator, category), 0, values);
  return values;
}

std::size_t Belief::nodeAt(double quantile) const {
  return std::ranges::lower_bound(cumulative_, quantile * cumulative_.back()) - cumulative_.begin();
}

Category Belief::categoryAt(std::size_t indicator, std::size_t node, double quantile) const {
  const int last = mixture_.categories(indicator) - 1;
  int category = 0;
  for (; category < last; ++category) {
    quantile -= std::exp(mixture_.row(indicator, category)[node]);
    if (quantile <= 0) break;
  }
  return static_cast<Category>(category);
}

void Belief::draw(std::size_t node, UniformSampler& sampler, std::span<Category> outcome) const {
  for (const std::size_t i : unresolved_) outcome[i] = categoryAt(i, node, sampler.next());
}

std::vector<std::size_t> shownScenarios(const State& state) {
  std::vector<std::size_t> shown;
  if (state.family() != Family::scenarios) return shown;
  for (const ScenarioView& scenario : state.view(Detail::latent).scenarios) {
    shown.push_back(scenario.foldedInto.value_or(shown.size()));
  }
  return shown;
}

}  // namespace lavex::analysis
