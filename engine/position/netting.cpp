#include "engine/position/netting.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "engine/core/refusal.h"
#include "engine/position/loss_terms.h"
#include "engine/position/margin.h"
#include "engine/position/pairing.h"

namespace lavex {
namespace {

// In tables' work, for one position. A pair's first bound takes about that of one table.
constexpr double kNettingWorkMax = 3000;
// Enough for a bet and its sale in the largest market.
constexpr double kBoundsMin = 4;
// What a bound counts for where it takes a search through cells.
constexpr double kSearchWork = 30;
// Each full search that a position's pairs share needs this much at stake.
constexpr double kCreditsPerSearch = 5;
// A position with more outcomes than this, N/A included, is not enumerated.
constexpr double kNettedOutcomesMax = 60'000;

bool hasNewFinals(const Leg& leg, const Roster& known) {
  return std::ranges::count_if(leg.before->roster(), &Indicator::isFinal) !=
         std::ranges::count_if(known, &Indicator::isFinal);
}

// Whether a leg changes many questions, or leaves pending ones behind.
bool needsSearch(const Leg& leg, const Roster& known) {
  constexpr std::size_t kSmallStep = 12;
  const Roster& then = leg.before->roster();
  for (std::size_t i = 0; i < then.size(); ++i) {
    if (!then[i].isOpen() && !known[i].isFinal()) return true;
  }
  return leg.before->stepTo(*leg.after).reals.size() > kSmallStep;
}

double withMargin(double loss, std::span<const Leg> legs, const Roster& known) {
  double liquidity = 0;
  for (const Leg& leg : legs) liquidity += leg.liquidity;
  return loss + errorMargin(liquidity, known.size(), loss);
}

// Nothing where the real tables prove too large.
std::optional<double> exactLoss(std::span<const Part> runs, const Roster& known) {
  std::vector<Leg> legs;
  legs.reserve(runs.size());
  for (const Part& run : runs) legs.push_back(run.legs[0]);
  try {
    return withMargin(enumerateMaximum(LossTerms(legs, known).terms(), true), legs, known);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return std::nullopt;
  }
}

// Sums a bound for each part of a position, within the work limit.
class PartBounds {
 public:
  PartBounds(const Roster& known, double bounds, double searchesMax)
      : known_(known), boundsLeft_(bounds), searchesMax_(searchesMax) {}

  double lossOf(std::span<const Trade> trades) {
    std::vector<Part> parts = pairsOf(trades, static_cast<std::size_t>(std::max(boundsLeft_, 0.0)));
    // The largest come first, in case the work runs out.
    std::ranges::stable_sort(parts, std::greater(), &Part::recordedLoss);
    const auto pairs = static_cast<double>(std::ranges::count_if(parts, &Part::isPair));
    boundsLeft_ -= pairs;
    double recorded = 0;
    for (const Trade& trade : trades) recorded += trade.worstLoss.credits();
    // Searching is worth its time where there is money to free.
    const double searches = std::min(recorded / kCreditsPerSearch, searchesMax_);
    double loss = 0;
    for (const Part& part : parts) {
      loss += part.isPair() ? ofPair(part, std::min(searches / pairs, 1.0)) : ofLeg(part);
    }
    return std::min(loss, recorded);
  }

 private:
  double ofPair(const Part& part, double share) {
    // The part of a stake that is not worth more work to free.
    constexpr double kHeldBack = 0.02;
    const std::vector<Leg>& legs = part.legs;
    const BoundEffort effort{share,
                             std::isfinite(part.recordedLoss) ? kHeldBack * part.recordedLoss : 0};
    const double loss = legs[0].before->lossBoundWithin(legs, known_, effort);
    return std::isfinite(loss) ? withMargin(loss, legs, known_) : ofLeg(part) + ofLeg({{legs[1]}});
  }

  double ofLeg(const Part& part) {
    const std::span<const Leg> leg = std::span(part.legs).first(1);
    if (part.isOneBet && !hasNewFinals(leg[0], known_)) return part.recordedLoss;
    // A leg with no bound on record may run over the limit, by a few searches.
    const double reserve = std::isfinite(part.recordedLoss) ? 0 : kBoundsMin * kSearchWork;
    if (boundsLeft_ + reserve <= 0) return part.recordedLoss;
    boundsLeft_ -= needsSearch(leg[0], known_) ? kSearchWork : 1;
    return std::min(part.recordedLoss,
                    withMargin(leg[0].before->lossBound(leg, known_), leg, known_));
  }

  const Roster& known_;
  double boundsLeft_;
  double searchesMax_;
};

// One past the latest sale of everything that other trades follow, or 0.
std::size_t latestFreshStart(std::span<const Trade> trades) {
  std::size_t start = trades.size() - 1;
  while (start > 0 && trades[start - 1].sold < 1) --start;
  return start;
}

}  // namespace

Money worstLossOf(const Leg& leg, const Roster& known) {
  const double loss = withMargin(leg.before->lossBound({&leg, 1}, known), {&leg, 1}, known);
  return std::max(Money::roundedUp(loss), Money());
}

Money roughLossOf(const Leg& leg, const Roster& known) {
  if (!needsSearch(leg, known)) return worstLossOf(leg, known);
  const double loss = leg.before->lossBoundWithin({&leg, 1}, known, {.share = 0});
  if (loss > kCreditsPerSearch) return worstLossOf(leg, known);
  return std::max(Money::roundedUp(withMargin(loss, {&leg, 1}, known)), Money());
}

Money provenLoss(const Position& position, const State& now, double searchesMax) {
  const Roster& known = now.roster();
  const std::span<const Trade> trades = position.trades;
  const std::vector<Part> runs = runsOf(trades);
  if (runs.empty()) return position.earlierLoss;
  const TableSize size(now, known);
  const double outcomes = outcomesLeft(known, true);
  if (outcomes <= kNettedOutcomesMax && size.allowsEnumerating(outcomes, runs.size())) {
    if (const auto loss = exactLoss(runs, known))
      return position.earlierLoss + Money::roundedUp(*loss);
  }
  // The other families search for every bound.
  const double work = std::max(size.work(), now.family() == Family::continuous ? 0 : kSearchWork);
  PartBounds bounds(known, std::max(kNettingWorkMax / work, kBoundsMin), searchesMax);
  // What was sold out earlier has been netted already, with all the effort to itself.
  const std::size_t start = latestFreshStart(trades);
  const std::optional<Money>& netted = trades[start].paidInBefore;
  const Money recent = Money::roundedUp(bounds.lossOf(trades.subspan(start)));
  if (start > 0 && netted && !hasNewFinals(trades[start - 1].leg, known)) return *netted + recent;
  const Money older = position.earlierLoss + Money::roundedUp(bounds.lossOf(trades.first(start)));
  return std::min(older, netted.value_or(older)) + recent;
}

}  // namespace lavex
