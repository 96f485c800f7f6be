#include "engine/collateral/netting/part_bounds.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/collateral/leg_loss.h"

namespace lavex {
namespace {

// In tables' work, for one position. A pair's first bound takes about that of one table.
constexpr double kNettingWorkMax = 3000;
// Enough for a bet and its sale in the largest market.
constexpr double kBoundsMin = 4;
// What a bound counts for where it takes a search through cells.
constexpr double kSearchWork = 30;
// More gain next to nothing.
constexpr double kPairSearchesMax = 3;

// The families with more than one dimension search for every bound.
double workOfBound(const State& now, const TableSize& size) {
  return std::max(size.work(), now.family() == Family::continuous ? 0 : kSearchWork);
}

}  // namespace

PartBounds::PartBounds(const State& now, const TableSize& size)
    : known_(now.roster()),
      boundsLeft_(std::max(kNettingWorkMax / workOfBound(now, size), kBoundsMin)) {}

double PartBounds::lossOf(std::span<const Trade> trades, double searches) {
  std::vector<Part> parts = pairsOf(trades, static_cast<std::size_t>(std::max(boundsLeft_, 0.0)));
  // The largest come first, in case the work runs out.
  std::ranges::stable_sort(parts, std::greater(), &Part::stakes);
  const auto pairs = static_cast<double>(std::ranges::count_if(parts, &Part::isPair));
  boundsLeft_ -= pairs;
  double loss = 0;
  for (const Part& part : parts) {
    loss +=
        part.isPair() ? ofPair(part, std::min(searches / pairs, kPairSearchesMax)) : ofLeg(part);
  }
  return loss;
}

double PartBounds::ofPair(const Part& part, double share) {
  // The part of a stake that is not worth more work to free.
  constexpr double kHeldBack = 0.02;
  const std::vector<Leg>& legs = part.legs;
  const BoundEffort effort{share, std::isfinite(part.stakes) ? kHeldBack * part.stakes : 0};
  const double loss = lossBound(legs, known_, effort);
  return std::isfinite(loss) ? withMargin(loss, legs, known_) : ofLeg(part) + ofLeg({{legs[1]}});
}

double PartBounds::ofLeg(const Part& part) {
  const std::span<const Leg> leg = std::span(part.legs).first(1);
  if (part.isOneBet && !hasNewFinals(leg[0], known_)) return part.recordedLoss;
  // A leg with no bound on record may run over the limit, by a few searches.
  const double reserve = std::isfinite(part.recordedLoss) ? 0 : kBoundsMin * kSearchWork;
  if (boundsLeft_ + reserve <= 0) return part.recordedLoss;
  boundsLeft_ -= needsSearch(leg[0], known_) ? kSearchWork : 1;
  return std::min(part.recordedLoss, withMargin(lossBound(leg, known_), leg, known_));
}

}  // namespace lavex
