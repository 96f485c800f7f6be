#include "engine/families/scenario/codec.h"

#include <algorithm>
#include <limits>

#include "engine/model/limits.h"

namespace lavex::scenarios {
namespace {

// A step's first integer. Only release 0.1 made `news`: an edit, and one more real that is ignored.
enum class StepKind : std::uint8_t { edit, news, wholeState };

constexpr std::int32_t kNoParent = -1;
constexpr double kNewsShiftMax = 30;

std::vector<double> unpackLogWeights(std::size_t count, PackedReader& reader) {
  std::vector<double> logWeights(count);
  for (double& logWeight : logWeights) logWeight = reader.real(kLogWeightMin, 0);
  return logWeights;
}

std::vector<Scenario> unpackScenarioList(PackedReader& reader) {
  std::vector<Scenario> scenarios(reader.integer(2, kScenariosMax));
  for (Scenario& scenario : scenarios) {
    scenario.name = reader.name();
    scenario.serial = reader.integer(0, std::numeric_limits<std::int32_t>::max() - 1);
    const std::int32_t parent = reader.integer(kNoParent, std::ssize(scenarios) - 1);
    if (parent != kNoParent) scenario.parent = parent;
  }
  for (std::size_t k = 0; k < scenarios.size(); ++k) {
    const Scenario& scenario = scenarios[k];
    const bool inOrder =
        !scenario.parent || (k >= 2 && scenarios[*scenario.parent].serial < scenario.serial);
    if (!inOrder || scenario.name.size() > kNameBytesMax ||
        std::ranges::count(scenarios, scenario.serial, &Scenario::serial) > 1) {
      PackedReader::refuse();
    }
  }
  return scenarios;
}

bool sameCurves(const ColumnPtr& first, const ColumnPtr& second) {
  return first == second || first->curves() == second->curves();
}

Step packEdit(const Roster& roster, const Edit& edit) {
  Step step;
  step.integers = {static_cast<std::int32_t>(StepKind::edit), edit.logWeights.empty() ? 0 : 1,
                   static_cast<std::int32_t>(edit.entries.size())};
  step.reals = edit.logWeights;
  for (const auto& [i, curves] : edit.entries) {
    step.integers.push_back(static_cast<std::int32_t>(i));
    packCurves(roster[i], curves, step);
  }
  return step;
}

// Empty if the step changes the list of scenarios.
std::optional<Edit> unpackEdit(const ScenarioState& state, const Step& step) {
  PackedReader reader(step);
  const auto kind =
      static_cast<StepKind>(reader.integer(0, static_cast<int>(StepKind::wholeState)));
  if (kind == StepKind::wholeState) return std::nullopt;
  Edit edit;
  if (reader.integer(0, 1) == 1) edit.logWeights = unpackLogWeights(state.count(), reader);
  edit.entries.resize(reader.integer(0, state.size()));
  for (auto& [i, curves] : edit.entries) {
    i = reader.integer(0, state.size() - 1);
    curves = unpackCurves(state.roster()[i], state.count(), reader);
  }
  if (kind == StepKind::news) reader.real(-kNewsShiftMax, kNewsShiftMax);
  reader.finish();
  return edit;
}

}  // namespace

void ScenarioState::packParameters(Packed& packed) const {
  packed.integers.push_back(static_cast<std::int32_t>(count()));
  for (const Scenario& scenario : scenarios()) {
    packed.names.push_back(scenario.name);
    packed.integers.push_back(scenario.serial);
    packed.integers.push_back(scenario.parent ? static_cast<std::int32_t>(*scenario.parent)
                                              : kNoParent);
  }
  packed.reals.insert(packed.reals.end(), parameters_.logWeights.begin(),
                      parameters_.logWeights.end());
  for (std::size_t i = 0; i < size(); ++i) {
    packCurves(roster()[i], column(i).curves(), packed);
    packCurves(roster()[i], parameters_.catalog->openings[i]->curves(), packed);
  }
}

Parameters unpackParameters(const Roster& roster, PackedReader& reader) {
  auto catalog = std::make_shared<Catalog>(Catalog{unpackScenarioList(reader), {}});
  auto columns = std::make_shared<Columns>();
  const std::size_t count = catalog->scenarios.size();
  std::vector<double> logWeights = unpackLogWeights(count, reader);
  for (const Indicator& indicator : roster) {
    for (Columns* list : {columns.get(), &catalog->openings}) {
      list->push_back(std::make_shared<const Column>(indicator.answers, indicator.form,
                                                     unpackCurves(indicator, count, reader)));
    }
    if (sameCurves(columns->back(), catalog->openings.back()))
      catalog->openings.back() = columns->back();
  }
  return {std::move(catalog), std::move(logWeights), std::move(columns)};
}

StatePtr ScenarioState::stepped(std::span<const Step> steps) const {
  auto state = std::static_pointer_cast<const ScenarioState>(shared_from_this());
  for (const Step& step : steps) {
    if (const std::optional<Edit> edit = unpackEdit(*state, step)) {
      state = state->edited(*edit);
      continue;
    }
    PackedReader reader(step);
    reader.integer(0, static_cast<int>(StepKind::wholeState));
    state = next(sharedRoster(), unpackParameters(roster(), reader), overlay());
    reader.finish();
  }
  return state;
}

Step ScenarioState::stepTo(const State& target) const {
  const ScenarioState& goal = of(target);
  const Catalog& catalog = *goal.parameters_.catalog;
  if (catalog.scenarios != scenarios() ||
      !std::ranges::equal(catalog.openings, parameters_.catalog->openings, sameCurves)) {
    Step step{.integers = {static_cast<std::int32_t>(StepKind::wholeState)}};
    goal.packParameters(step);
    return step;
  }
  Edit edit;
  if (goal.parameters_.logWeights != parameters_.logWeights)
    edit.logWeights = goal.parameters_.logWeights;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!sameCurves((*goal.parameters_.columns)[i], (*parameters_.columns)[i]))
      edit.entries.push_back({i, goal.column(i).curves()});
  }
  return packEdit(roster(), edit);
}

}  // namespace lavex::scenarios
