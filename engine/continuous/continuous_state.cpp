#include "engine/continuous/continuous_state.h"

#include <algorithm>
#include <cmath>

#include "engine/bounds/least_likely.h"
#include "engine/continuous/display.h"
#include "engine/continuous/moves.h"
#include "engine/continuous/opening.h"
#include "engine/continuous/opposite.h"
#include "engine/continuous/ratio.h"
#include "engine/continuous/round_trip.h"
#include "engine/continuous/summed_loss.h"
#include "engine/core/refusal.h"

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
    : State(belief.parameters().roster),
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

Step ContinuousState::plan(const Move& move, double reach) const {
  requireOpen(move);
  return parameters().packChange(planMove(belief_, move, reach));
}

std::shared_ptr<const ContinuousState> ContinuousState::after(const Change& change) const {
  return std::make_shared<const ContinuousState>(belief_.after(change), envelopes_);
}

StatePtr ContinuousState::apply(const Step& step) const { return applyAll({&step, 1}); }

StatePtr ContinuousState::applyAll(std::span<const Step> steps) const {
  if (steps.empty()) return shared_from_this();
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
  const auto change = planOpposite(belief_, then, then.parameters().unpackChange(step), share);
  if (!change) return nullptr;
  if (change->overrides.empty() && change->frame == parameters().frame) return shared_from_this();
  return after(*change);
}

bool ContinuousState::stoppedShort(const State& before) const {
  return stopsAtLimit(from(before).parameters(), parameters());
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

Mixture ContinuousState::joint(const Roster& known, bool closedOnly) const {
  const Side side = Side::of(parameters(), {}, known,
                             [&](std::size_t i) { return !closedOnly || !roster()[i].isOpen(); });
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

double ContinuousState::surpriseBound(std::size_t firstScored) const {
  const Side all = Side::of(parameters(), {}, roster());
  const Side given = Side::of(parameters(), {}, roster(), [&](std::size_t i) {
    return i < firstScored || !roster()[i].isOpen();
  });
  if (given.rows() == 0) {
    const Grid grid = Grid::covering(all.support(), all.step());
    if (grid.count * all.rows() <= kTableMax) {
      return given.known.logIntegral() - leastLogProbability(all.tabulate(grid, all));
    }
  }
  EnvelopeCache unshared;
  return boundLogRatio(given, all, unshared);
}

bool ContinuousState::equals(const State& other) const {
  const Parameters& theirs = from(other).parameters();
  return parameters().frame == theirs.frame && *parameters().curves == *theirs.curves &&
         State::equals(other);
}

StatePtr ContinuousState::extended(RosterPtr roster, const Forecast& forecast) const {
  return std::make_shared<const ContinuousState>(
      extendedParameters(belief_, std::move(roster), forecast));
}

StatePtr ContinuousState::restated(RosterPtr roster) const {
  Parameters next = parameters();
  auto curves = std::make_shared<std::vector<Curve>>(*next.curves);
  for (std::size_t i = 0; i < size(); ++i) {
    if (!(*roster)[i].isOpen()) (*curves)[i] = next.inZ(i);
  }
  next.roster = std::move(roster);
  next.curves = std::move(curves);
  return std::make_shared<const ContinuousState>(Belief(std::move(next)), envelopes_);
}

void ContinuousState::packParameters(Packed& packed) const { parameters().pack(packed); }

}  // namespace lavex::continuous
