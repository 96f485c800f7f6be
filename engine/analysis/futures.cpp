#include "engine/analysis/futures.h"

#include <algorithm>

#include "engine/analysis/belief.h"
#include "engine/core/refusal.h"
#include "engine/families/families.h"

namespace lavex {
namespace {

constexpr double kOutlookTail = 0.2;

double quantileOf(const std::vector<DensityPoint>& density, double level) {
  std::vector<double> below{0};
  for (std::size_t k = 1; k < density.size(); ++k) {
    const double height = (density[k].density + density[k - 1].density) / 2;
    below.push_back(below.back() + height * (density[k].y - density[k - 1].y));
  }
  const double target = level * below.back();
  const std::size_t k = std::ranges::lower_bound(below, target) - below.begin();
  const double part = (target - below[k - 1]) / (below[k] - below[k - 1]);
  return density[k - 1].y + part * (density[k].y - density[k - 1].y);
}

}  // namespace

Condition conditionOf(const State& state, Outlook outlook, std::size_t factor) {
  const std::vector<LatentView> latents = state.view(Detail::full).latents;
  if (latents.empty()) {
    refuseField("outlook", "does not apply to a scenario market: name a scenario in given");
  }
  requireBetween("factor", factor, 0, latents.size() - 1);
  const double low = quantileOf(latents[factor].density, kOutlookTail);
  const double high = quantileOf(latents[factor].density, 1 - kOutlookTail);
  if (outlook == Outlook::low) return {.to = low, .factor = factor};
  if (outlook == Outlook::high) return {.from = high, .factor = factor};
  return {.from = low, .to = high, .factor = factor};
}

std::vector<Future> sampleFutures(const State& state, const Condition& given, std::size_t count,
                                  std::uint64_t seed) {
  requireBetween("count", count, 1, kFuturesMax);
  // A state can inherit its nodes from earlier ones, and a seed must give the same draws anywhere.
  const StatePtr fresh = unpackState(state.pack());
  const analysis::Belief belief(*fresh, given, Fineness::oneIndicator);
  belief.requirePossible();
  const std::vector<std::size_t> shown = analysis::shownScenarios(state);
  Outcome evidence;
  for (const Indicator& indicator : state.roster()) evidence.push_back(indicator.value);

  analysis::UniformSampler sampler(seed);
  std::vector<Future> futures(count, Future{.outcome = evidence});
  for (Future& future : futures) {
    const std::size_t node = belief.nodeAt(sampler.next());
    for (const std::vector<double>& values : belief.mixture().latents) {
      future.latents.push_back(values[node]);
    }
    if (!shown.empty()) future.scenario = given.scenario.value_or(shown[node]);
    belief.draw(node, sampler, future.outcome);
  }
  return futures;
}

}  // namespace lavex
