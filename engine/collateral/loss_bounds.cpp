#include "engine/collateral/loss_bounds.h"

#include <limits>

#include "engine/core/refusal.h"
#include "engine/families/continuous/bounds/stakes.h"
#include "engine/families/factors/bounds/stakes.h"
#include "engine/families/scenario/bounds/stakes.h"

namespace lavex {

double lossBound(std::span<const Leg> legs, const Roster& known, BoundEffort effort) {
  ensure(legs.size() == 1 || legs.size() == 2, "a bound is on a leg or on a pair");
  const bool isPair = legs.size() == 2;
  const Family family = legs[0].before->family();
  if (family == Family::continuous) {
    return isPair ? continuous::boundPair(legs[0], legs[1], known, effort)
                  : continuous::boundLeg(legs[0], known);
  }
  if (family == Family::factors) {
    return isPair ? factors::boundPair(legs[0], legs[1], known) : factors::boundLeg(legs[0], known);
  }
  return isPair ? scenarios::boundPair(legs[0], legs[1], known)
                : scenarios::boundLeg(legs[0], known);
}

double summedLossBound(std::span<const Leg> legs, const Roster& known, double share) {
  return legs[0].before->family() == Family::continuous ? continuous::boundLegs(legs, known, share)
                                                        : std::numeric_limits<double>::infinity();
}

double surpriseBound(const State& state, std::size_t firstScored, bool closedOnly) {
  const auto bound = state.family() == Family::continuous ? continuous::boundSurprise
                     : state.family() == Family::factors  ? factors::boundSurprise
                                                          : scenarios::boundSurprise;
  return bound(state, firstScored, closedOnly);
}

}  // namespace lavex
