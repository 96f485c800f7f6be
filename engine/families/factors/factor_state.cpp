#include "engine/families/factors/factor_state.h"

#include <algorithm>

#include "engine/families/factors/opening.h"
#include "engine/families/factors/side.h"

namespace lavex::factors {

const FactorState& FactorState::from(const State& state) {
  if (state.family() != Family::factors) PackedReader::refuse();
  return static_cast<const FactorState&>(state);
}

const FactorState& FactorState::sibling(const State& state) const {
  if (from(state).parameters().dimensions != parameters().dimensions) PackedReader::refuse();
  return from(state);
}

std::vector<double> FactorState::prices(std::size_t indicator, Evidence evidence) const {
  return continuous::pricesUnder(*belief().marginal(indicator, evidence),
                                 belief().question(indicator));
}

Step FactorState::stepTo(const State& target) const {
  const std::vector<Curve>& curves = sibling(target).parameters().curves;
  Change change;
  for (std::size_t i = 0; i < size(); ++i) {
    if (curves[i] != parameters().curves[i]) change.overrides.push_back({i, curves[i]});
  }
  return parameters().packChange(change);
}

double FactorState::logProbability(std::span<const Category> outcome) const {
  Integrand integrand(parameters().dimensions);
  for (std::size_t i = 0; i < std::min(size(), outcome.size()); ++i)
    integrand.observe(parameters().response(i), outcome[i]);
  if (integrand.isPrior()) return 0;
  const Lattice lattice(integrand.dimensions(), integrand.curvature(), kPayoffAccuracy.spacing);
  return regionOf(integrand, lattice, kPayoffAccuracy.drop).logIntegral;
}

Mixture FactorState::joint(const Roster& known) const {
  std::optional<Mixture> mixture = Side(parameters(), known).mixture(kPayoffAccuracy);
  if (!mixture) refuseFor(Obstacle::load, parameters().dimensions);
  return std::move(*mixture);
}

StatePtr FactorState::stepped(std::span<const Step> steps) const {
  Belief next = belief();
  for (const Step& step : steps) next = next.after(parameters().unpackChange(step));
  next.parameters().requirePlausible();
  return with(std::move(next));
}

StatePtr FactorState::extended(Roster roster, const Forecast& forecast) const {
  return std::make_shared<const FactorState>(keepingScale(
      belief().restated(extendedParameters(belief(), std::move(roster), forecast), overlay())));
}

StatePtr FactorState::restated(RosterPtr roster, Overlay overlay) const {
  Parameters next = parameters();
  next.roster = std::move(roster);
  const bool keepsRoster = next.roster == sharedRoster();
  return std::make_shared<const FactorState>(
      belief().restated(std::move(next), std::move(overlay)),
      keepsRoster ? networks_ : std::make_shared<FlowNetworkCache>());
}

std::vector<double> FactorState::axisFor(const RosterPtr& roster) const {
  Parameters next = belief().effective();
  next.roster = roster;
  return belief().axisFor(scaleOf(next).frame);
}

}  // namespace lavex::factors
