#include "engine/families/scenario/state.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/core/refusal.h"
#include "engine/core/unicode.h"
#include "engine/families/scenario/folding.h"
#include "engine/families/scenario/tilted.h"
#include "engine/model/limits.h"
#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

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

std::string_view byScenarioField(const Answers& answers, const Forecast& forecast) {
  if (answers.isYesNo()) return "probabilities";
  const bool givesDistributions =
      !forecast.byScenario.empty() && std::holds_alternative<Distribution>(forecast.byScenario[0]);
  return answers.isChoice() || givesDistributions ? "distributions" : "ranges";
}

Curves curvesOf(const Answers& answers, Form form, const Forecast& forecast, std::size_t count) {
  const std::string_view field = byScenarioField(answers, forecast);
  if (!forecast.loadings.empty()) {
    refuseField("loading", fmt::format("does not apply to a scenario market: give {}", field));
  }
  if (forecast.byScenario.empty() && forecast.overall) {
    Curves alike(count, limited(answers, curveOf(answers, form, *forecast.overall)));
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
      curves.push_back(limited(answers, curveOf(answers, form, estimate)));
    } catch (const Refusal& refusal) {
      const std::string entry = fmt::format("{}[{}]", field, curves.size());
      if (field == "ranges") throw refusal.within(entry);
      throw Refusal(refusal.fault(), refusal.code(), fmt::format("{}: {}", entry, refusal.what()),
                    entry);
    }
  }
  return curves;
}

void requireWhole(std::span<const double> weights) {
  const double sum = std::reduce(weights.begin(), weights.end());
  if (std::abs(sum - 1) <= kSumSlack) return;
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

const Tilted& ScenarioState::tilted() const {
  return *tilted_.get([this] { return std::make_shared<const Tilted>(*this, earlier_.get()); });
}

const ScenarioState& ScenarioState::shown() const {
  return tilts().any() ? tilted().shown() : *this;
}

ScenarioStatePtr ScenarioState::next(RosterPtr roster, Parameters parameters,
                                     Overlay overlay) const {
  const std::shared_ptr<const Tilted>* own = tilted_.peek();
  return std::make_shared<const ScenarioState>(std::move(roster), std::move(parameters),
                                               std::move(overlay),
                                               own != nullptr ? *own : earlier_);
}

std::vector<double> ScenarioState::logEvidence(Evidence evidence) const {
  std::vector<double> logs(count());
  for (std::size_t i = 0; i < size(); ++i) addRow(logs, column(i), roster()[i].answerIn(evidence));
  return logs;
}

double ScenarioState::logIntegral(Evidence evidence) const {
  std::vector<double> logs = logEvidence(evidence);
  const Tilted* factors = tilts().any() ? &tilted() : nullptr;
  for (std::size_t i = 0; factors != nullptr && i < size(); ++i) {
    if (tilts().of(i) == nullptr || roster()[i].answerIn(evidence) != kLeftOut) continue;
    addScaled(logs, 1, factors->logFactors(i));
  }
  addScaled(logs, 1, parameters_.logWeights);
  return logSumExp(logs) - logSumExp(parameters_.logWeights);
}

std::vector<double> ScenarioState::prices(std::size_t indicator, Evidence evidence) const {
  std::vector<double> shares = shown().logPosterior(evidence);
  exponentiate(shares, 0, shares);
  return shown().column(indicator).categories(shares);
}

std::vector<double> ScenarioState::logPosterior(Evidence evidence) const {
  std::vector<double> logs = logEvidence(evidence);
  addScaled(logs, 1, parameters_.logWeights);
  return normalized(std::move(logs));
}

std::vector<double> ScenarioState::logWeightsFor(std::vector<double> logPosterior) const {
  addScaled(logPosterior, -1, logEvidence(Evidence::all));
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

Mixture ScenarioState::joint(const Roster& known) const {
  std::vector<int> categories(size());
  std::vector<double> logs = normalized(parameters_.logWeights);
  for (std::size_t i = 0; i < size(); ++i) {
    if (known[i].isDetermined()) {
      addRow(logs, column(i), known[i].value);
    } else {
      categories[i] = roster()[i].answers.categories();
    }
  }
  return mixtureOf(categories, std::move(logs));
}

Mixture ScenarioState::posterior(const Condition& given, Fineness fineness) const {
  if (tilts().any()) return shown().posterior(given, fineness);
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
      (*columns)[i] = column(i).with(curves);
    }
    parameters.columns = std::move(columns);
  }
  return next(sharedRoster(), std::move(parameters), overlay());
}

StatePtr ScenarioState::closedPart() const {
  if (std::ranges::all_of(roster(), &Indicator::isOpen)) return nullptr;
  Edit edit;
  for (std::size_t i = 0; i < size(); ++i) {
    if (roster()[i].isOpen()) edit.entries.push_back({i, Curves(count())});
  }
  return edited(edit);
}

StatePtr ScenarioState::extended(Roster roster, const Forecast& forecast) const {
  const Answers& answers = roster.back().answers;
  const Form form = roster.back().form = formOf(answers, forecast);
  const ColumnPtr added = std::make_shared<const Column>(
      answers, form, Folding(shown()).curvesOf(answers, form, forecast));
  auto catalog = std::make_shared<Catalog>(*parameters_.catalog);
  auto columns = std::make_shared<Columns>(*parameters_.columns);
  catalog->openings.push_back(added);
  columns->push_back(added);
  return next(std::make_shared<const Roster>(std::move(roster)),
              {std::move(catalog), parameters_.logWeights, std::move(columns)}, overlay());
}

StatePtr ScenarioState::restated(RosterPtr roster, Overlay overlay) const {
  if (overlay.axis) PackedReader::refuse();
  return next(std::move(roster), parameters_, std::move(overlay));
}

}  // namespace lavex::scenarios
