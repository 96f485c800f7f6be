#include "engine/scenario/edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/model/binned.h"
#include "engine/model/limits.h"
#include "engine/model/revisions.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"
#include "engine/numeric/vector.h"
#include "engine/scenario/folding.h"

namespace lavex::scenarios {
namespace {

// The strongest news about a value, in log-likelihood per sd of it.
constexpr double kTiltMax = 6;

// An estimate that was read from the market and sent back must change nothing.
bool isEcho(const Answers& answers, const Estimate& shown, const Estimate& given) {
  const Curve wanted = curveOf(answers, given);
  if (answers.isYesNo())
    return std::abs(wanted.location - logOdds(std::get<double>(shown))) < 1e-12;
  const auto [median, low, high] = std::get<Range>(shown);
  const Range& range = std::get<Range>(given);
  return range.median == median && range.low == low && range.high == high;
}

Curves steer(const Column& column, const Group& group, const Estimate& estimate) {
  return column.steered(group.members, group.shares, estimate);
}

// Folded scenarios are set first, so that each host's estimate is that of its whole group.
Curves steerEach(const Column& column, const Folding& folding, const Forecast& forecast) {
  const Answers& answers = column.answers();
  const std::vector<std::size_t> names = folding.namesFor(forecast.byScenario.size());
  Curves given = curvesOf(answers, forecast, names.size());
  if (folding.shown().size() == column.curves().size()) return given;
  Curves curves = column.curves();
  for (const bool shown : {false, true}) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (folding.isShown(names[index]) != shown) continue;
      const Column now(answers, curves);
      const Group group = folding.groupOf(names[index]);
      if (isEcho(answers, now.estimate(group.shares), forecast.byScenario[index])) continue;
      curves = steer(now, group, forecast.byScenario[index]);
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

// News about a value multiplies its density by exp(tilt * position). That keeps each scenario's
// normal, and moves the weights. What is left of the new range is then reached as by a price bet.
Edit valueNews(const ScenarioState& state, const NewsMove& move) {
  const Column& column = state.column(move.indicator);
  const double median = curveOf(column.answers(), move.estimate).location;
  const std::vector<double> logPosterior = state.logPosterior();
  Group group = Folding(state).everyone();
  const double sd = column.widthOf(group.shares) / (2 * kRangeHalfWidth);
  Curves curves = column.curves();
  std::vector<double> logs(curves.size());
  const auto massAbove = [&](double tilt) {
    double above = 0;
    for (std::size_t k = 0; k < curves.size(); ++k) {
      const Curve own = column.curves()[k];
      const double shift = tilt * std::exp(2 * own.logSpread);
      curves[k].location = own.location + shift;
      logs[k] = logPosterior[k] + tilt * (own.location - median + shift / 2);
    }
    group.shares = logs;
    normalizeLogs(group.shares);
    for (std::size_t k = 0; k < curves.size(); ++k) {
      above += group.shares[k] *
               normalCdf((curves[k].location - median) * std::exp(-curves[k].logSpread));
    }
    return above - 0.5;
  };
  massAbove(bracketedRoot([&](double strength) { return massAbove(strength / sd); }, -kTiltMax,
                          kTiltMax) /
            sd);
  return {state.logWeightsFor(logs),
          {{move.indicator, steer(Column(column.answers(), curves), group, move.estimate)}}};
}

}  // namespace

void requireAnyOpen(const ScenarioState& state) {
  if (!state.anyOpen()) {
    throw Refusal(Fault::conflict, "questionClosed", "every question of this market is closed");
  }
}

Edit newsEdit(const ScenarioState& state, std::size_t indicator, double shift) {
  const Column& column = state.column(indicator);
  std::vector<double> logs = state.logPosterior();
  Curves curves = column.curves();
  for (std::size_t k = 0; k < curves.size(); ++k) {
    logs[k] +=
        std::log(column.chances()[k] + column.chances()[curves.size() + k] * std::exp(shift));
    curves[k] = limited(column.answers(), {curves[k].location + shift});
  }
  return {state.logWeightsFor(std::move(logs)), {{indicator, std::move(curves)}}, shift};
}

Edit editOf(const ScenarioState& state, const NewsMove& move) {
  const Column& column = state.column(move.indicator);
  if (!column.answers().isYesNo()) return valueNews(state, move);
  const std::vector<double> price = column.categories(Folding(state).everyone().shares);
  const double shift = logOdds(probabilityOf(move.estimate)) - std::log(price[kYes] / price[kNo]);
  return newsEdit(state, move.indicator, shift);
}

Edit editOf(const ScenarioState& state, const PriceMove& move) {
  return {{},
          {{move.indicator,
            steer(state.column(move.indicator), Folding(state).everyone(), move.estimate)}}};
}

Edit editOf(const ScenarioState& state, const ConditionalMove& move) {
  const std::optional<std::size_t> scenario = scenarioOf(move.given, state.count());
  if (!scenario) refuseField("given.scenario", "is needed in a scenario market");
  return {{},
          {{move.indicator, steer(state.column(move.indicator), Folding(state).groupOf(*scenario),
                                  move.estimate)}}};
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
      return steerEach(column, folding, forecast);
    return forecast.overall ? steer(column, everyone, *forecast.overall) : column.curves();
  };
  visitRevisions(move.indicators, [&](std::size_t i, const Forecast& forecast) {
    edit.entries.push_back({i, revise(state.column(i), forecast)});
  });
  return edit;
}

Edit partOf(const ScenarioState& state, Edit edit, double reach) {
  if (reach >= 1) return edit;
  if (edit.newsShift) return newsEdit(state, edit.entries[0].indicator, reach * *edit.newsShift);
  for (std::size_t k = 0; k < edit.logWeights.size(); ++k) {
    edit.logWeights[k] = std::lerp(state.parameters().logWeights[k], edit.logWeights[k], reach);
  }
  for (auto& [i, curves] : edit.entries) {
    const Column& from = state.column(i);
    for (std::size_t k = 0; k < curves.size(); ++k) {
      curves[k] =
          limited(from.answers(), displaced(from.curves()[k], from.curves()[k], curves[k], reach));
    }
  }
  return edit;
}

}  // namespace lavex::scenarios
