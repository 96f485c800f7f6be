#include "engine/families/scenario/edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/scenario/folding.h"
#include "engine/model/limits.h"
#include "engine/model/revisions.h"
#include "engine/numeric/normal.h"

namespace lavex::scenarios {
namespace {

// An estimate that was read from the market and sent back must change nothing.
bool isEcho(const Column& column, const Group& group, const Estimate& given) {
  const Curve wanted = curveOf(column.answers(), column.form(), given);
  const Estimate shown = column.estimate(group.shares);
  if (column.answers().isYesNo())
    return std::abs(wanted.location - logOdds(std::get<double>(shown))) < 1e-12;
  return shown == given;
}

Curves fit(const Column& column, const Group& group, const Estimate& estimate, bool& lands) {
  // A range is only a summary of such a question's prices.
  if (column.form() == Form::categorical && isEcho(column, group, estimate)) return column.curves();
  return column.fitted(group.members, group.shares, estimate, lands);
}

Edit fitting(const ScenarioState& state, std::size_t indicator, const Group& group,
             const Estimate& estimate) {
  Edit edit;
  edit.entries.push_back({indicator, fit(state.column(indicator), group, estimate, edit.lands)});
  return edit;
}

// Folded scenarios are set first, so that each host's estimate is that of its whole group.
Curves fitEach(const Column& column, const Folding& folding, const Forecast& forecast,
               bool& lands) {
  const std::vector<std::size_t> names = folding.namesFor(forecast.byScenario.size());
  Curves given = curvesOf(column.answers(), column.form(), forecast, names.size());
  const bool isPlain = !column.isTilted() && column.form() != Form::categorical;
  if (isPlain && folding.shown().size() == column.curves().size()) return given;
  Curves curves = column.curves();
  for (const bool shown : {false, true}) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (folding.isShown(names[index]) != shown) continue;
      const ColumnPtr now = column.with(curves);
      const Group group = folding.groupOf(names[index]);
      if (isEcho(*now, group, forecast.byScenario[index])) continue;
      curves = fit(*now, group, forecast.byScenario[index], lands);
    }
  }
  return curves;
}

// Evidence may have left a weight below the limit. A move can keep it there, but not lower it.
double checkedLogWeight(double weight, double logNow, std::size_t index) {
  if (weight >= kProbabilityMin && weight <= 1) return std::log(weight);
  if (weight >= 0 && weight <= 1 && logNow < std::log(kProbabilityMin)) {
    return std::max(std::log(weight), logNow);
  }
  requireBetween(fmt::format("weights[{}]", index), weight, kProbabilityMin, 1);
  return logNow;
}

std::vector<double> reweighted(const ScenarioState& state, std::span<const double> weights) {
  const Folding folding(state);
  const std::vector<std::size_t> names = folding.namesFor(weights.size());
  if (names.size() != weights.size()) {
    refuseField("weights", fmt::format("must have one value for each of the {} scenarios, not {}",
                                       names.size(), weights.size()));
  }
  std::vector<double> logs = folding.logPosterior();
  std::vector<double> shownWeights;
  std::vector<double> targets(state.count());
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Group group = folding.groupOf(names[index]);
    targets[names[index]] = checkedLogWeight(weights[index], group.logWeight, index);
    if (!folding.isShown(names[index])) continue;
    shownWeights.push_back(weights[index]);
    for (const std::size_t k : group.members) logs[k] += targets[names[index]] - group.logWeight;
  }
  requireWhole(shownWeights);
  if (names.size() == shownWeights.size()) return state.logWeightsFor(std::move(logs));

  // A folded scenario's weight is part of its host's.
  std::vector<double> taken(state.count());
  for (const std::size_t k : names) {
    if (!folding.isShown(k))
      taken[folding.hostOf(k)] += std::exp(targets[k] - targets[folding.hostOf(k)]);
  }
  for (const std::size_t k : names) {
    if (taken[k] >= 1) {
      refuseField(fmt::format("weights[{}]", k),
                  "must be more than the weights of the scenarios folded into it");
    }
    logs[k] = targets[k] + std::log1p(-taken[k]);
  }
  return state.logWeightsFor(std::move(logs));
}

}  // namespace

void requireAnyOpen(const ScenarioState& state) {
  if (!state.anyOpen()) {
    throw Refusal(Fault::conflict, "questionClosed", "every question of this market is closed");
  }
}

Edit editOf(const ScenarioState& state, const PriceMove& move) {
  return fitting(state, move.indicator, Folding(state).everyone(), move.estimate);
}

Edit editOf(const ScenarioState& state, const ConditionalMove& move) {
  const std::optional<std::size_t> scenario = scenarioOf(move.given, state.count());
  if (!scenario) refuseField("given.scenario", "is needed in a scenario market");
  return fitting(state, move.indicator, Folding(state).groupOf(*scenario), move.estimate);
}

Edit editOf(const ScenarioState& state, const WeightsMove& move) {
  requireAnyOpen(state);
  return {reweighted(state, move.weights)};
}

Edit editOf(const ScenarioState& state, const StateMove& move) {
  requireAnyOpen(state);
  Edit edit;
  if (!move.weights.empty()) edit.logWeights = reweighted(state, move.weights);
  const Folding folding(state);
  const Group everyone = Folding(*state.edited(edit)).everyone();
  const auto revise = [&](const Column& column, const Forecast& forecast) {
    if (!forecast.byScenario.empty() || !forecast.loadings.empty())
      return fitEach(column, folding, forecast, edit.lands);
    return forecast.overall ? fit(column, everyone, *forecast.overall, edit.lands)
                            : column.curves();
  };
  visitRevisions(move.indicators, [&](std::size_t i, const Forecast& forecast) {
    edit.entries.push_back({i, revise(state.column(i), forecast)});
  });
  return edit;
}

Edit partOf(const ScenarioState& state, Edit edit, double reach) {
  if (reach >= 1) return edit;
  for (std::size_t k = 0; k < edit.logWeights.size(); ++k) {
    edit.logWeights[k] = std::lerp(state.parameters().logWeights[k], edit.logWeights[k], reach);
  }
  for (auto& [i, curves] : edit.entries) {
    const Column& from = state.column(i);
    for (std::size_t k = 0; k < curves.size(); ++k) {
      curves[k] = limited(from.answers(),
                          displaced(from.curves()[k], from.curves()[k], curves[k], reach), true);
    }
  }
  return edit;
}

}  // namespace lavex::scenarios
