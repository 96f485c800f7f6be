#include "engine/families/continuous/continuous_state.h"

#include <algorithm>

#include "engine/collateral/bounds/least_likely.h"
#include "engine/core/refusal.h"
#include "engine/families/continuous/display.h"
#include "engine/families/continuous/moves.h"
#include "engine/families/continuous/opening.h"
#include "engine/families/continuous/opposite.h"
#include "engine/families/continuous/ratio.h"
#include "engine/families/continuous/round_trip.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/continuous/summed_loss.h"

namespace lavex::continuous {
namespace {

Passage passageOf(const Leg& leg) {
  return {ContinuousState::from(*leg.before).parameters(),
          ContinuousState::from(*leg.after).parameters(), leg.liquidity};
}

}  // namespace

ContinuousState::ContinuousState(Parameters parameters)
    : ContinuousState(Belief(std::move(parameters)), std::make_shared<EnvelopeCache>()) {}

ContinuousState::ContinuousState(Belief belief, std::shared_ptr<EnvelopeCache> envelopes)
    : State(belief.parameters().roster, belief.overlay()),
      belief_(std::move(belief)),
      envelopes_(std::move(envelopes)) {}

const ContinuousState& ContinuousState::from(const State& state) {
  if (state.family() != Family::continuous) PackedReader::refuse();
  return static_cast<const ContinuousState&>(state);
}

View ContinuousState::view(Detail detail) const { return viewOf(belief_, detail); }

SignalToNoise ContinuousState::signalToNoise() const { return signalToNoiseOf(belief_); }

Mixture ContinuousState::posterior(const Condition& given, Fineness fineness) const {
  return posteriorMixture(belief_, given, fineness);
}

std::vector<double> ContinuousState::prices(std::size_t indicator, Evidence evidence) const {
  return pricesUnder(belief_.posterior(evidence), belief_.question(indicator));
}

Plan ContinuousState::planned(const Move& move, double reach) const {
  Landing landing = planMove(belief_, move, reach);
  landing.after.parameters().requirePlausible();
  return {parameters().packChange(landing.change),
          std::make_shared<const ContinuousState>(std::move(landing.after), envelopes_),
          landing.lands};
}

std::shared_ptr<const ContinuousState> ContinuousState::after(const Change& change) const {
  return std::make_shared<const ContinuousState>(belief_.after(change), envelopes_);
}

StatePtr ContinuousState::stepped(std::span<const Step> steps) const {
  // A step gives its frame and curves outright, so later ones simply overwrite earlier ones.
  Change all = parameters().unpackChange(steps.front());
  for (const Step& step : steps.subspan(1)) {
    const Change change = parameters().unpackChange(step);
    all.frame = change.frame;
    all.overrides.insert(all.overrides.end(), change.overrides.begin(), change.overrides.end());
  }
  auto next = after(all);
  next->parameters().requirePlausible();
  return next;
}

StatePtr ContinuousState::opposed(const State& before, const Step& step, double share) const {
  const Belief then = from(before).belief_.borrowingFrom(belief_);
  const Change made = then.parameters().unpackChange(step);
  if (made.kind != Change::Kind::news) return withOpposite(then, made, share);
  const Change drag = made.withoutNews();
  const StatePtr halfway = withOpposite(
      then.after(drag), {Change::Kind::curves, made.frame, {made.overrides[0]}}, share);
  return halfway ? from(*halfway).withOpposite(then, drag, share) : nullptr;
}

StatePtr ContinuousState::withOpposite(const Belief& before, const Change& made,
                                       double share) const {
  const auto change = planOpposite(belief_, before, made, share);
  if (!change) return nullptr;
  if (change->overrides.empty() && change->frame == parameters().frame) return shared_from_this();
  return after(*change);
}

bool ContinuousState::stoppedShort(const State& before) const {
  return stopsAtLimit(from(before).parameters(), parameters(), belief_.limits());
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

double ContinuousState::lossBound(std::span<const Leg> legs, const Roster& known) const {
  if (legs.size() != 1) return pairLossBound(legs, known, {});
  const ContinuousState& before = from(*legs[0].before);
  return legs[0].liquidity * boundLoss(before.parameters(), from(*legs[0].after).parameters(),
                                       known, *before.envelopes_);
}

double ContinuousState::pairLossBound(std::span<const Leg> pair, const Roster& known,
                                      BoundEffort effort) const {
  ensure(pair.size() == 2, "a pair has two legs");
  return boundRoundTrip(passageOf(pair[0]), passageOf(pair[1]), known, effort);
}

double ContinuousState::summedLossBound(std::span<const Leg> legs, const Roster& known,
                                        double share) const {
  std::vector<Passage> passages;
  passages.reserve(legs.size());
  for (const Leg& leg : legs) passages.push_back(passageOf(leg));
  return boundSummedLoss(passages, known, share);
}

double ContinuousState::surpriseBound(std::size_t firstScored, bool closedOnly) const {
  const auto counts = [&](std::size_t i) { return !closedOnly || !roster()[i].isOpen(); };
  const Side all = Side::of(parameters(), {}, roster(), counts);
  const Side given = Side::of(parameters(), {}, roster(), [&](std::size_t i) {
    return counts(i) && (i < firstScored || roster()[i].isDetermined());
  });
  if (all.rows() == given.rows()) return 0;
  if (given.rows() == 0) {
    const Grid grid = Grid::covering(all.support(), all.step());
    if (grid.count * all.rows() <= kTableMax) {
      return given.known.logIntegral() - leastLogProbability(all.tabulate(grid, all));
    }
  }
  EnvelopeCache unshared;
  return boundLogRatio(given, all, unshared);
}

bool ContinuousState::hasModelOf(const State& other) const {
  const Parameters& theirs = from(other).parameters();
  return parameters().frame == theirs.frame && *parameters().curves == *theirs.curves &&
         (sharedRoster() == theirs.roster || roster() == *theirs.roster);
}

StatePtr ContinuousState::extended(RosterPtr roster, const Forecast& forecast) const {
  const auto longer = std::make_shared<const ContinuousState>(
      belief_.restated(extendedParameters(belief_, std::move(roster), forecast), overlay()),
      std::make_shared<EnvelopeCache>());
  // The new question can take the say of a closed one.
  std::vector<double> axis = belief_.axisFor(longer->belief_.medianFrame());
  if (axis.empty()) return longer;
  return longer->withOverlay(
      {tilts(), std::make_shared<const std::vector<double>>(std::move(axis))});
}

StatePtr ContinuousState::restated(RosterPtr roster, Overlay overlay) const {
  return std::make_shared<const ContinuousState>(
      belief_.restated(parameters().withRoster(std::move(roster)), std::move(overlay)), envelopes_);
}

std::vector<double> ContinuousState::axisFor(const RosterPtr& roster) const {
  return belief_.axisFor(displayScale(belief_.effective().withRoster(roster)));
}

void ContinuousState::packParameters(Packed& packed) const { parameters().pack(packed); }

}  // namespace lavex::continuous
