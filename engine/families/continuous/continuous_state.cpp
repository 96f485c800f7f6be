#include "engine/families/continuous/continuous_state.h"

#include <algorithm>

#include "engine/families/continuous/opening.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/continuous/side.h"

namespace lavex::continuous {

const ContinuousState& ContinuousState::from(const State& state) {
  if (state.family() != Family::continuous) PackedReader::refuse();
  return static_cast<const ContinuousState&>(state);
}

std::vector<double> ContinuousState::prices(std::size_t indicator, Evidence evidence) const {
  return pricesUnder(belief().posterior(evidence), belief().question(indicator));
}

StatePtr ContinuousState::stepped(std::span<const Step> steps) const {
  // A step gives its frame and curves outright, so later ones simply overwrite earlier ones.
  Change all = parameters().unpackChange(steps.front());
  for (const Step& step : steps.subspan(1)) {
    const Change change = parameters().unpackChange(step);
    all.frame = change.frame;
    all.overrides.insert(all.overrides.end(), change.overrides.begin(), change.overrides.end());
  }
  Belief next = belief().after(all);
  next.parameters().requirePlausible();
  return with(std::move(next));
}

bool ContinuousState::stoppedShort(const State& before) const {
  return stopsAtLimit(from(before).parameters(), parameters(), belief().limits());
}

Step ContinuousState::stepTo(const State& target) const {
  const Parameters& to = from(target).parameters();
  Change change{Change::Kind::curves, to.frame};
  for (std::size_t i = 0; to.curves != parameters().curves && i < size(); ++i) {
    const Curve& curve = (*to.curves)[i];
    if (curve != (*parameters().curves)[i]) change.overrides.push_back({i, curve});
  }
  return parameters().packChange(change);
}

double ContinuousState::logProbability(std::span<const Category> outcome) const {
  Integrand integrand(Frame{});
  for (std::size_t i = 0; i < std::min(size(), outcome.size()); ++i) {
    integrand.observe(parameters().responseIn(i), outcome[i]);
  }
  return integrand.logIntegral();
}

Mixture ContinuousState::joint(const Roster& known) const {
  const Side side = Side::of(parameters(), {}, known);
  return side.tabulate(Grid::covering(side.support(), side.step()), side);
}

bool ContinuousState::hasModelOf(const State& other) const {
  const Parameters& theirs = from(other).parameters();
  return parameters().frame == theirs.frame && *parameters().curves == *theirs.curves &&
         (sharedRoster() == theirs.roster || roster() == *theirs.roster);
}

StatePtr ContinuousState::extended(Roster roster, const Forecast& forecast) const {
  const Belief longer =
      belief().restated(extendedParameters(belief(), std::move(roster), forecast), overlay());
  return std::make_shared<const ContinuousState>(keepingScale(longer),
                                                 std::make_shared<EnvelopeCache>());
}

StatePtr ContinuousState::restated(RosterPtr roster, Overlay overlay) const {
  return with(belief().restated(parameters().withRoster(std::move(roster)), std::move(overlay)));
}

std::vector<double> ContinuousState::axisFor(const RosterPtr& roster) const {
  return belief().axisFor(displayScale(belief().effective().withRoster(roster)));
}

}  // namespace lavex::continuous
