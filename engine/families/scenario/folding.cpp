#include "engine/families/scenario/folding.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/core/refusal.h"

namespace lavex::scenarios {
namespace {

std::vector<std::size_t> firstIndices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace

Metric::Metric(const ScenarioState& state, std::size_t indicator) {
  const Column& opening = *state.parameters().catalog->openings[indicator];
  if (opening.answers().isYesNo()) return;
  const double sd = opening.moments()[0].sd;
  meanWeight_ = sdWeight_ = 1 / (4 * sd * sd + 1);
}

bool alike(const ScenarioState& first, std::size_t j, const ScenarioState& second, std::size_t k) {
  // The slack keeps a scenario that is typed five points away from falling short by rounding.
  constexpr double kEnough = kAlikeDistance * kAlikeDistance * (1 - 1e-9);
  double sum = 0;
  for (std::size_t i = 0; i < first.size() && sum < kEnough; ++i) {
    sum += Metric(first, i).squaredGap(first.column(i).moments()[j], second.column(i).moments()[k]);
  }
  return sum < kEnough;
}

std::optional<std::size_t> scenarioOf(const Condition& given, std::size_t count) {
  if (std::isfinite(given.from) || std::isfinite(given.to)) {
    refuseField("given", "must name a scenario in a scenario market, not a stretch of a latent");
  }
  if (given.scenario) requireBetween("given.scenario", *given.scenario, 0, count - 1);
  return given.scenario;
}

Folding::Folding(const ScenarioState& state)
    : logPosterior_(state.logPosterior()), hosts_(firstIndices(state.count())) {
  const std::vector<Scenario>& scenarios = state.scenarios();
  std::vector<std::size_t> byAge = hosts_;
  std::ranges::sort(byAge, {}, [&](std::size_t k) { return scenarios[k].serial; });
  for (auto k = byAge.begin(); k != byAge.end(); ++k) {
    if (!scenarios[*k].parent) continue;
    const auto twin = std::find_if(byAge.begin(), k, [&](std::size_t older) {
      return isShown(older) && alike(state, *k, state, older);
    });
    hosts_[*k] = *twin;
  }
  // Youngest first, so that a parent counts the weight of what has been folded into it.
  for (auto k = byAge.rbegin(); k != byAge.rend(); ++k) {
    const std::optional<std::size_t> parent = scenarios[*k].parent;
    if (!parent || !isShown(*k) || groupOf(*k).logWeight > std::log(kShownWeightMin) - 1e-9)
      continue;
    std::ranges::replace(hosts_, *k, std::size_t{hosts_[*parent]});
  }
  for (std::size_t k = 0; k < hosts_.size(); ++k) {
    if (isShown(k)) shown_.push_back(k);
  }
}

Group Folding::gather(std::vector<std::size_t> members) const {
  Group group{std::move(members), std::vector<double>(hosts_.size())};
  double peak = -std::numeric_limits<double>::infinity();
  for (const std::size_t k : group.members) peak = std::max(peak, logPosterior_[k]);
  double total = 0;
  for (const std::size_t k : group.members)
    total += group.shares[k] = std::exp(logPosterior_[k] - peak);
  for (double& share : group.shares) share /= total;
  group.logWeight = peak + std::log(total);
  return group;
}

Group Folding::groupOf(std::size_t name) const {
  std::vector<std::size_t> members = firstIndices(hosts_.size());
  std::erase_if(members, [&](std::size_t k) { return !covers(name, k); });
  return gather(std::move(members));
}

Group Folding::everyone() const { return gather(firstIndices(hosts_.size())); }

std::vector<std::size_t> Folding::namesFor(std::size_t size) const {
  return size == shown_.size() ? shown_ : firstIndices(hosts_.size());
}

Curves Folding::curvesOf(const Answers& answers, Form form, const Forecast& forecast) const {
  const std::vector<std::size_t> names = namesFor(forecast.byScenario.size());
  Curves given = scenarios::curvesOf(answers, form, forecast, names.size());
  if (names.size() == hosts_.size()) return given;
  Curves curves;
  for (const std::size_t host : hosts_)
    curves.push_back(given[std::ranges::find(names, host) - names.begin()]);
  return curves;
}

}  // namespace lavex::scenarios
