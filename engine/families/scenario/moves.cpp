#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/scenario/edits.h"
#include "engine/families/scenario/folding.h"
#include "engine/families/scenario/names.h"
#include "engine/families/scenario/proposal.h"
#include "engine/families/scenario/state.h"
#include "engine/families/scenario/tilted.h"
#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

template <typename Kind>
Moved movedBy(const ScenarioState& state, const Kind& move, double reach) {
  if constexpr (std::is_same_v<Kind, ProposalMove>) {
    Moved moved = proposed(state, move, reach);
    return reach > 0 ? moved : Moved{state.edited({})};
  } else if constexpr (requires { editOf(state, move); }) {
    const Edit edit = editOf(state, move);
    // This one moves all scenarios alike, so nobody can set the names up to block it.
    if constexpr (!std::is_same_v<Kind, PriceMove>) requireNamesKept(state, *state.edited(edit));
    return {state.edited(reach > 0 ? partOf(state, edit, reach) : Edit{}), edit.lands};
  } else {
    refuseField(
        "kind",
        "must be buy, weights, news, price, conditional, state or scenario in a scenario market");
  }
}

// The place in `earlier` of this scenario of `later`, or else of its nearest ancestor.
std::size_t ancestorIn(const ScenarioState& earlier, const ScenarioState& later, std::size_t k) {
  for (std::optional<std::size_t> at = k; at; at = later.scenarios()[*at].parent) {
    if (*at < earlier.count() && earlier.scenarios()[*at].serial == later.scenarios()[*at].serial) {
      return *at;
    }
  }
  // The scenarios that a market opens with never leave, so these are states of different markets.
  PackedReader::refuse();
}

// Where one of today's scenarios stood before and after an earlier step. One that the step
// proposed stood where its parent did, and one proposed since follows the scenario it came from.
struct Path {
  std::size_t from;
  std::size_t to;
  double logWeightChange;
};

std::vector<Path> pathsOf(const ScenarioState& now, const ScenarioState& before,
                          const ScenarioState& after) {
  std::vector<std::size_t> origins(after.count());
  for (std::size_t k = 0; k < after.count(); ++k) origins[k] = ancestorIn(before, after, k);
  std::vector<Path> paths;
  for (std::size_t k = 0; k < now.count(); ++k) {
    const std::size_t to = ancestorIn(after, now, k);
    std::vector<double> family;
    for (std::size_t sibling = 0; sibling < after.count(); ++sibling) {
      if (origins[sibling] == origins[to]) family.push_back(after.parameters().logWeights[sibling]);
    }
    paths.push_back(
        {origins[to], to, logSumExp(family) - before.parameters().logWeights[origins[to]]});
  }
  return paths;
}

std::optional<Edit> oppositeEdit(const ScenarioState& now, const ScenarioState& before,
                                 const ScenarioState& after, double share) {
  const std::vector<Path> paths = pathsOf(now, before, after);
  Edit edit{now.parameters().logWeights};
  for (std::size_t k = 0; k < paths.size(); ++k)
    edit.logWeights[k] -= share * paths[k].logWeightChange;
  const double peak = maximum(edit.logWeights);
  for (double& logWeight : edit.logWeights) {
    logWeight -= peak;
    if (logWeight < kLogWeightMin) return std::nullopt;
  }
  if (before.parameters().logWeights == after.parameters().logWeights) edit.logWeights.clear();

  for (std::size_t i = 0; i < std::min(now.size(), after.size()); ++i) {
    if (!now.roster()[i].isOpen() || &before.column(i) == &after.column(i)) continue;
    Curves curves = now.column(i).curves();
    for (std::size_t k = 0; k < paths.size(); ++k) {
      const Curve moved = displaced(curves[k], before.column(i).curves()[paths[k].from],
                                    after.column(i).curves()[paths[k].to], -share);
      curves[k] = limited(now.roster()[i].answers, moved, now.overlay().hasHardLimitsOnly());
      if (distanceBetween(curves[k], moved) > 1e-9) return std::nullopt;
    }
    if (curves != now.column(i).curves()) edit.entries.push_back({i, std::move(curves)});
  }
  return edit;
}

}  // namespace

Plan ScenarioState::planned(const Move& move, double reach) const {
  Moved moved = std::visit([&](const auto& kind) { return movedBy(shown(), kind, reach); }, move);
  if (tilts().any()) {
    Tilted::Untilted model = tilted().modelFor(*moved.state);
    moved = {next(sharedRoster(), std::move(model.parameters), overlay()),
             moved.lands && model.isExact};
  } else if (!tilts().isEmpty()) {
    moved.state = next(sharedRoster(), moved.state->parameters(), overlay());
  }
  return {stepTo(*moved.state), moved.state, moved.lands};
}

StatePtr ScenarioState::opposed(const State& before, const Step& step, double share) const {
  if (!anyOpen()) return shared_from_this();
  const std::optional<Edit> edit = oppositeEdit(*this, of(before), of(*before.apply(step)), share);
  if (!edit) return nullptr;
  if (edit->logWeights.empty() && edit->entries.empty()) return shared_from_this();
  ScenarioStatePtr after = edited(*edit);
  // The scenarios of a tilted market's bare model are not what anyone sees.
  return !overlay().wasTilted && swapsNames(*this, *after) ? nullptr : after;
}

}  // namespace lavex::scenarios
