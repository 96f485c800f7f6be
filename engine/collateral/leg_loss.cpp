#include "engine/collateral/leg_loss.h"

#include <algorithm>

#include "engine/collateral/margin.h"

namespace lavex {

Money worstLossOf(const Leg& leg, const Roster& known) {
  return Money::roundedUp(withMargin(lossBound({&leg, 1}, known), {&leg, 1}, known));
}

double summedLossOf(std::span<const Leg> legs, const Roster& known, double share) {
  return withMargin(summedLossBound(legs, known, share), legs, known);
}

double withMargin(double loss, std::span<const Leg> legs, const Roster& known) {
  double liquidity = 0;
  for (const Leg& leg : legs) liquidity += leg.liquidity;
  return loss + errorMargin(liquidity, known.size(), loss);
}

bool hasNewFinals(const Leg& leg, const Roster& known) {
  return std::ranges::count_if(leg.before->roster(), &Indicator::isDetermined) !=
         std::ranges::count_if(known, &Indicator::isDetermined);
}

bool needsSearch(const Leg& leg, const Roster& known) {
  constexpr std::size_t kSmallStep = 12;
  const Roster& then = leg.before->roster();
  for (std::size_t i = 0; i < then.size(); ++i) {
    if (!then[i].isOpen() && !known[i].isDetermined()) return true;
  }
  return leg.before->stepTo(*leg.after).reals.size() > kSmallStep;
}

}  // namespace lavex
