#include "engine/families/scenario/proposal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/core/refusal.h"
#include "engine/families/scenario/edits.h"
#include "engine/families/scenario/folding.h"
#include "engine/families/scenario/names.h"
#include "engine/model/limits.h"
#include "engine/model/revisions.h"
#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

// The most that the odds of `scenario` against `successor` could become, as a log. Handing its
// weight to the successor can lose no more than the softplus of this.
double logOddsAtMost(const ScenarioState& state, const Folding& folding, std::size_t scenario,
                     std::size_t successor) {
  double logOdds = folding.logPosterior()[scenario] - folding.logPosterior()[successor];
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!state.roster()[i].isOpen()) continue;
    double most = 0;
    for (int category = 0; category < state.roster()[i].answers.categories(); ++category) {
      const std::span<const double> logs = state.column(i).logs(category);
      most = std::max(most, logs[scenario] - logs[successor]);
    }
    logOdds += most;
  }
  return logOdds;
}

struct Recycling {
  std::size_t scenario;
  std::size_t successor;
};

// Folded scenarios go first, and among them the one that is cheapest to lose.
Recycling chooseRecycled(const ScenarioState& state, std::size_t spared) {
  const Folding folding(state);
  std::optional<Recycling> choice;
  std::pair<bool, double> best;
  for (std::size_t k = 0; k < state.count(); ++k) {
    const std::optional<std::size_t> parent = state.scenarios()[k].parent;
    if (!parent || k == spared) continue;
    const std::size_t successor = folding.isShown(k) ? *parent : folding.hostOf(k);
    const std::pair rank{folding.isShown(k), logOddsAtMost(state, folding, k, successor)};
    if (!choice || rank < best) {
      choice = {k, successor};
      best = rank;
    }
  }
  if (choice) return *choice;
  throw Refusal(Fault::conflict, "scenariosFull",
                fmt::format("this market has {} scenarios, the most there can be, and none that "
                            "could make way for this one",
                            kScenariosMax));
}

// `columns`, with place `slot` filled from scenario `parent` of `source`.
Columns withCopy(const Columns& columns, std::size_t slot, const Columns& source,
                 std::size_t parent) {
  Columns copies;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Curves curves = columns[i]->curves();
    curves.resize(std::max(curves.size(), slot + 1));
    curves[slot] = source[i]->curves()[parent];
    copies.push_back(columns[i]->with(std::move(curves)));
  }
  return copies;
}

struct Split {
  ScenarioStatePtr state;
  std::size_t slot;
};

// The new scenario starts as a copy of its parent, with the weight asked for or half the parent's.
Split split(const ScenarioState& state, const ProposalMove& move) {
  auto catalog = std::make_shared<Catalog>(*state.parameters().catalog);
  std::vector<Scenario>& scenarios = catalog->scenarios;
  std::vector<double> logs = state.logPosterior();
  const std::int32_t serial = std::ranges::max(scenarios, {}, &Scenario::serial).serial + 1;
  std::size_t slot = state.count();
  if (slot == kScenariosMax) {
    const auto [recycled, successor] = chooseRecycled(state, move.parent);
    slot = recycled;
    logs[successor] = logSumExp(std::array{logs[successor], logs[slot]});
    for (Scenario& scenario : scenarios) {
      if (scenario.parent == slot) scenario.parent = scenarios[slot].parent;
    }
    scenarios[slot].name.clear();
  }
  requireNewName(move.name, scenarios);
  scenarios.resize(std::max(scenarios.size(), slot + 1));
  scenarios[slot] = {move.name, serial, move.parent};
  logs.resize(scenarios.size());
  logs[slot] = std::min(std::log(move.weight), logs[move.parent] - std::numbers::ln2);
  logs[move.parent] += std::log1p(-std::exp(logs[slot] - logs[move.parent]));

  const Columns& columns = *state.parameters().columns;
  const ScenarioState unweighted(
      state.sharedRoster(),
      {catalog, logs,
       std::make_shared<const Columns>(withCopy(columns, slot, columns, move.parent))});
  return {unweighted.edited({unweighted.logWeightsFor(logs)}), slot};
}

// Any further weight comes from all the others in proportion.
Edit backing(const ScenarioState& state, std::size_t slot, const ProposalMove& move) {
  std::vector<double> logs = state.logPosterior();
  const double shrink = std::log1p(-move.weight) - std::log1p(-std::exp(logs[slot]));
  logs[slot] = std::log(move.weight) - shrink;
  Edit edit{state.logWeightsFor(std::move(logs))};
  visitRevisions(move.indicators, [&](std::size_t i, const Forecast& forecast) {
    const Column& column = state.column(i);
    if (!forecast.byScenario.empty()) {
      refuseField(byScenarioField(column.answers(), forecast),
                  "does not apply to a proposal: give the new scenario's estimate alone");
    }
    Curves curves = column.curves();
    curves[slot] = curvesOf(column.answers(), column.form(), forecast, 1)[0];
    if (column.isTilted()) {
      std::vector<double> alone(curves.size());
      alone[slot] = 1;
      curves = column.fitted({&slot, 1}, alone, *forecast.overall, edit.lands);
    }
    edit.entries.push_back({i, std::move(curves)});
  });
  return edit;
}

}  // namespace

Moved proposed(const ScenarioState& state, const ProposalMove& move, double reach) {
  requireAnyOpen(state);
  requireBetween("parent", move.parent, 0, state.count() - 1);
  requireBetween("weight", move.weight, kProbabilityMin, kProbabilityMax);
  const auto [halves, slot] = split(state, move);
  const Edit edit = backing(*halves, slot, move);

  // The new scenario's opening profile is what its proposer says that it means.
  const ScenarioStatePtr backed = halves->edited(edit);
  Parameters parameters = backed->parameters();
  Columns openings =
      withCopy(state.parameters().catalog->openings, slot, *parameters.columns, slot);
  // It is stored, and a tilt can take what is shown past the limits of that.
  for (ColumnPtr& opening : openings) {
    Curves curves = opening->curves();
    curves[slot] = limited(opening->answers(), curves[slot], true);
    opening = opening->with(std::move(curves));
  }
  parameters.catalog =
      std::make_shared<const Catalog>(Catalog{halves->scenarios(), std::move(openings)});
  const auto whole =
      std::make_shared<const ScenarioState>(state.sharedRoster(), std::move(parameters));
  requireNamesKept(state, *whole);
  return {reach >= 1 ? whole : whole->edited(partOf(*halves, edit, reach)), edit.lands};
}

}  // namespace lavex::scenarios
