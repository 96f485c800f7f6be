#include "engine/families/continuous/bounds/stakes.h"

#include "engine/collateral/bounds/least_likely.h"
#include "engine/families/continuous/bounds/ratio.h"
#include "engine/families/continuous/bounds/round_trip.h"
#include "engine/families/continuous/bounds/summed_loss.h"
#include "engine/families/continuous/continuous_state.h"

namespace lavex::continuous {
namespace {

LegParameters parametersOf(const Leg& leg) {
  return {ContinuousState::from(*leg.before).parameters(),
          ContinuousState::from(*leg.after).parameters(), leg.liquidity};
}

}  // namespace

double boundLeg(const Leg& leg, const Roster& known) {
  const auto [before, after, liquidity] = parametersOf(leg);
  return liquidity *
         boundLoss(before, after, known, ContinuousState::from(*leg.before).envelopes());
}

double boundPair(const Leg& first, const Leg& second, const Roster& known, BoundEffort effort) {
  return boundRoundTrip(parametersOf(first), parametersOf(second), known, effort);
}

double boundLegs(std::span<const Leg> legs, const Roster& known, double share) {
  std::vector<LegParameters> parameters;
  parameters.reserve(legs.size());
  for (const Leg& leg : legs) parameters.push_back(parametersOf(leg));
  return boundSummedLoss(parameters, known, share);
}

double boundSurprise(const State& state, std::size_t firstScored, bool closedOnly) {
  const Parameters& parameters = ContinuousState::from(state).parameters();
  const Roster& roster = state.roster();
  const auto counts = [&](std::size_t i) { return !closedOnly || !roster[i].isOpen(); };
  const Side all = Side::of(parameters, {}, roster, counts);
  const Side given = Side::of(parameters, {}, roster, [&](std::size_t i) {
    return counts(i) && (i < firstScored || roster[i].isDetermined());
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

}  // namespace lavex::continuous
