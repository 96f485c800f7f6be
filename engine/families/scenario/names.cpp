#include "engine/families/scenario/names.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/scenario/folding.h"

namespace lavex::scenarios {
namespace {

// Scenarios that are nearly the same have no order worth keeping.
constexpr double kMisfitSlack = kAlikeDistance * kAlikeDistance;

// Whether some other naming of the shown scenarios is nearer to their opening profiles. That is
// so exactly when passing names round some cycle lowers the summed squared distance.
bool fitsBetterSwapped(const ScenarioState& state) {
  const std::vector<std::size_t> shown = Folding(state).shown();
  const std::size_t count = shown.size();
  std::vector<double> cost(count * count, kMisfitSlack);
  for (std::size_t i = 0; i < state.size(); ++i) {
    const Metric metric(state, i);
    const std::span<const Moments> now = state.column(i).moments();
    const std::span<const Moments> opening = state.parameters().catalog->openings[i]->moments();
    for (std::size_t holder = 0; holder < count; ++holder) {
      const double own = metric.squaredGap(now[shown[holder]], opening[shown[holder]]);
      for (std::size_t name = 0; name < count; ++name) {
        cost[holder * count + name] +=
            metric.squaredGap(now[shown[holder]], opening[shown[name]]) - own;
      }
    }
  }
  // Floyd and Warshall's search for a negative cycle.
  for (std::size_t via = 0; via < count; ++via) {
    for (std::size_t from = 0; from < count; ++from) {
      for (std::size_t to = 0; to < count; ++to) {
        double& direct = cost[from * count + to];
        direct = std::min(direct, cost[from * count + via] + cost[via * count + to]);
      }
      if (cost[from * count + from] < 0) return true;
    }
  }
  return false;
}

// The weight of the younger proposed scenarios that are nearly the same as scenario `k` is in
// `state` or was in `earlier`, over its own.
double imitation(const ScenarioState& state, std::span<const double> logPosterior,
                 const ScenarioState& earlier, std::size_t k) {
  const std::vector<Scenario>& scenarios = state.scenarios();
  double ratio = 0;
  for (std::size_t copy = 0; copy < scenarios.size(); ++copy) {
    if (!scenarios[copy].parent || scenarios[copy].serial <= scenarios[k].serial) continue;
    if (alike(state, copy, state, k) || alike(state, copy, earlier, k)) {
      ratio += std::exp(logPosterior[copy] - logPosterior[k]);
    }
  }
  return ratio;
}

// Otherwise a copy could take all of a scenario's weight, and then its place, for nothing.
bool isOutweighedByCopies(const ScenarioState& before, const ScenarioState& after) {
  const Folding folding(before);
  const std::vector<double> is = after.logPosterior();
  for (std::size_t k = 0; k < std::min(before.count(), after.count()); ++k) {
    if (!folding.isShown(k) || before.scenarios()[k].serial != after.scenarios()[k].serial)
      continue;
    const double ratio = imitation(after, is, before, k) / (1 + 1e-6);
    if (ratio > 1 && ratio > imitation(before, folding.logPosterior(), before, k)) return true;
  }
  return false;
}

}  // namespace

bool swapsNames(const ScenarioState& before, const ScenarioState& after) {
  // Proposed scenarios come after those that the market opened with.
  const bool anyProposed = after.scenarios().back().parent.has_value();
  if (anyProposed && isOutweighedByCopies(before, after)) return true;
  if (!anyProposed && before.parameters().columns == after.parameters().columns) return false;
  return fitsBetterSwapped(after) && !fitsBetterSwapped(before);
}

void requireNamesKept(const ScenarioState& before, const ScenarioState& after) {
  if (!swapsNames(before, after)) return;
  throw Refusal(Fault::invalid, "scenariosSwapped",
                "after this move one scenario would stand for what another one's name means: "
                "move their weights instead, or make the new scenario differ more");
}

}  // namespace lavex::scenarios
