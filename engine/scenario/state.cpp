#include "engine/scenario/state.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/core/refusal.h"
#include "engine/core/unicode.h"
#include "engine/numeric/vector.h"
#include "engine/scenario/folding.h"

namespace lavex::scenarios {
namespace {

// Weights typed as whole percentages, such as three of 33%, need not sum to exactly 1.
constexpr double kWeightSumSlack = 0.02;

void addRow(std::vector<double>& sums, const Column& column, Category category) {
  if (category == kLeftOut) return;
  std::ranges::transform(sums, column.logs(category), sums.begin(), std::plus());
}

std::vector<double> normalized(std::vector<double> logs) {
  const double total = logSumExp(logs);
  for (double& log : logs) log -= total;
  return logs;
}

}  // namespace

Curves curvesOf(const Answers& answers, const Forecast& forecast, std::size_t count) {
  const char* field = answers.isYesNo() ? "probabilities" : "ranges";
  if (!forecast.loadings.empty()) {
    refuseField("loading", fmt::format("does not apply to a scenario market: give {}", field));
  }
  if (forecast.byScenario.empty() && forecast.overall) {
    Curves alike(count, limited(answers, curveOf(answers, *forecast.overall)));
    return alike;
  }
  if (forecast.byScenario.size() != count) {
    refuseField(field, fmt::format("must have one value for each of the {} scenarios, not {}",
                                   count, forecast.byScenario.size()));
  }
  if (forecast.overall) refuseField(field, "must not come with an overall estimate as well");
  Curves curves;
  for (const Estimate& estimate : forecast.byScenario) {
    try {
      curves.push_back(limited(answers, curveOf(answers, estimate)));
    } catch (const Refusal& refusal) {
      const std::string entry = fmt::format("{}[{}]", field, curves.size());
      if (!answers.isYesNo()) throw refusal.within(entry);
      throw Refusal(refusal.fault(), refusal.code(), fmt::format("{}: {}", entry, refusal.what()),
                    entry);
    }
  }
  return curves;
}

void requireWhole(std::span<const double> weights) {
  const double sum = std::reduce(weights.begin(), weights.end());
  if (std::abs(sum - 1) <= kWeightSumSlack) return;
  refuseField("weights", fmt::format("must sum to 1, not {:.6g}", sum));
}

void requireNewName(const std::string& name, std::span<const Scenario> others) {
  if (isBlank(name) || name.size() > kNameBytesMax) {
    refuseField("name", fmt::format("must be 1 to {} bytes long, and not blank", kNameBytesMax));
  }
  requireLegible("name", name);
  const auto isAlike = [key = folded(name)](const Scenario& other) {
    return folded(other.name) == key;
  };
  if (std::ranges::any_of(others, isAlike)) {
    refuseField("name", "is already the name of a scenario in this market");
  }
}

const ScenarioState& ScenarioState::of(const State& state) {
  if (state.family() != Family::scenarios) PackedReader::refuse();
  return static_cast<const ScenarioState&>(state);
}

bool ScenarioState::anyOpen() const { return std::ranges::any_of(roster(), &Indicator::isOpen); }

std::vector<double> ScenarioState::logEvidence() const {
  std::vector<double> logs(count());
  for (std::size_t i = 0; i < size(); ++i) addRow(logs, column(i), roster()[i].value);
  return logs;
}

std::vector<double> ScenarioState::logPosterior() const {
  std::vector<double> logs = logEvidence();
  addScaled(logs, 1, parameters_.logWeights);
  return normalized(std::move(logs));
}

std::vector<double> ScenarioState::logWeightsFor(std::vector<double> logPosterior) const {
  addScaled(logPosterior, -1, logEvidence());
  const double peak = maximum(logPosterior);
  for (double& log : logPosterior) log = std::max(log - peak, kLogWeightMin);
  return logPosterior;
}

double ScenarioState::logProbability(std::span<const Category> outcome) const {
  std::vector<double> logs = normalized(parameters_.logWeights);
  for (std::size_t i = 0; i < std::min(size(), outcome.size()); ++i)
    addRow(logs, column(i), outcome[i]);
  return logSumExp(logs);
}

Mixture ScenarioState::mixtureOf(std::span<const int> categories,
                                 std::vector<double> logWeights) const {
  Mixture mixture(count(), categories);
  mixture.logWeights = std::move(logWeights);
  for (std::size_t i = 0; i < size(); ++i) {
    if (categories[i] > 0) std::ranges::copy(column(i).logs(), mixture.rows(i).begin());
  }
  return mixture;
}

Mixture ScenarioState::joint(const Roster& known, bool closedOnly) const {
  std::vector<int> categories(size());
  std::vector<double> logs = normalized(parameters_.logWeights);
  for (std::size_t i = 0; i < size(); ++i) {
    if (closedOnly && roster()[i].isOpen()) continue;
    if (known[i].isFinal()) {
      addRow(logs, column(i), known[i].value);
    } else {
      categories[i] = roster()[i].answers.categories();
    }
  }
  return mixtureOf(categories, std::move(logs));
}

Mixture ScenarioState::posterior(const Condition& given, Fineness /*fineness*/) const {
  std::vector<double> logs = logPosterior();
  if (const std::optional<std::size_t> scenario = scenarioOf(given, count())) {
    const Folding folding(*this);
    for (std::size_t k = 0; k < count(); ++k) {
      if (!folding.covers(*scenario, k)) logs[k] = -std::numeric_limits<double>::infinity();
    }
  }
  std::vector<int> categories;
  for (const Indicator& indicator : roster()) categories.push_back(indicator.answers.categories());
  return mixtureOf(categories, std::move(logs));
}

ScenarioStatePtr ScenarioState::edited(const Edit& edit) const {
  Parameters parameters = parameters_;
  if (!edit.logWeights.empty()) parameters.logWeights = edit.logWeights;
  if (!edit.entries.empty()) {
    auto columns = std::make_shared<Columns>(*parameters_.columns);
    for (const auto& [i, curves] : edit.entries) {
      (*columns)[i] = std::make_shared<const Column>(roster()[i].answers, curves);
    }
    parameters.columns = std::move(columns);
  }
  return std::make_shared<const ScenarioState>(sharedRoster(), std::move(parameters));
}

StatePtr ScenarioState::extended(RosterPtr roster, const Forecast& forecast) const {
  const Answers& answers = roster->back().answers;
  const ColumnPtr added =
      std::make_shared<const Column>(answers, Folding(*this).curvesOf(answers, forecast));
  auto cast = std::make_shared<Cast>(*parameters_.cast);
  auto columns = std::make_shared<Columns>(*parameters_.columns);
  cast->openings.push_back(added);
  columns->push_back(added);
  return std::make_shared<const ScenarioState>(
      std::move(roster), Parameters{std::move(cast), parameters_.logWeights, std::move(columns)});
}

StatePtr ScenarioState::restated(RosterPtr roster) const {
  return std::make_shared<const ScenarioState>(std::move(roster), parameters_);
}

}  // namespace lavex::scenarios
