#include "engine/position/netting.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <vector>

#include "engine/core/refusal.h"
#include "engine/position/leg_loss.h"
#include "engine/position/loss_terms.h"
#include "engine/position/part_bounds.h"
#include "engine/position/unwinding.h"

namespace lavex {
namespace {

// Each full search that a position's pairs share needs this much at stake.
constexpr double kCreditsPerSearch = 5;
// Up to this many outcomes, a position is enumerated however little is at stake.
constexpr double kFewOutcomes = 60'000;
// Beyond that, the legs times the outcomes that one search's work enumerates.
constexpr double kOutcomesPerSearch = 2.5e6;
// Of a search, however little is at stake: under a millisecond.
constexpr double kSummingShareMin = 0.012;
// With more legs, bounding them all at once is tighter than adding up pairs, or much quicker.
constexpr std::size_t kPairedLegsMax = 40;
constexpr int kStretchesNettedAgain = 3;
constexpr double kNoBound = std::numeric_limits<double>::infinity();

std::vector<Leg> legsOf(std::span<const Part> runs) {
  std::vector<Leg> legs;
  legs.reserve(runs.size());
  for (const Part& run : runs) legs.push_back(run.legs[0]);
  return legs;
}

// Nothing where the real tables prove too large.
std::optional<double> exactLoss(std::span<const Leg> legs, const Roster& known) {
  try {
    return withMargin(enumerateMaximum(LossTerms(legs, known).terms()), legs, known);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return std::nullopt;
  }
}

Money recordedLoss(std::span<const Trade> trades) {
  Money recorded;
  for (const Trade& trade : trades) recorded += trade.worstLoss;
  return recorded;
}

// How many searches of some 30 ms are worth their time, with this much at stake.
double searchesFor(Money stakes, Occasion occasion) {
  return std::min(stakes.credits() / kCreditsPerSearch, occasion == Occasion::resolution ? 0.2 : 8);
}

// One past the latest sale of everything that other trades follow, or 0.
std::size_t latestFreshStart(std::span<const Trade> trades) {
  std::size_t start = trades.size() - 1;
  while (start > 0 && trades[start - 1].sold < 1) --start;
  return start;
}

bool wasNettedSinceSoldOut(std::span<const Trade> trades) {
  const auto freedBetween = [](const Trade& bet, const Trade& next) {
    return !bet.isSale() && bet.paidInBefore && next.paidInBefore &&
           *next.paidInBefore < *bet.paidInBefore + bet.worstLoss;
  };
  const std::span<const Trade> recent = trades.subspan(latestFreshStart(trades));
  return std::ranges::adjacent_find(recent, freedBetween) != recent.end();
}

// Bounds stretches of a position in the best of several ways, within one work limit.
class Netting {
 public:
  Netting(const State& now, const TableSize& size, Occasion occasion)
      : known_(now.roster()), parts_(now, size), occasion_(occasion) {}

  // Each sale of everything ends a stretch, which was netted then. This many are netted again.
  Money lossOf(std::span<const Trade> trades, Money earlierLoss, int stretches) {
    const std::size_t start = latestFreshStart(trades);
    const std::span<const Trade> older = trades.first(start);
    const Money recent = ofStretch(trades.subspan(start));
    const std::optional<Money>& netted = trades[start].paidInBefore;
    Money before = earlierLoss;
    if (!older.empty() && netted && !hasNewFinals(older.back().leg, known_)) {
      before = stretches > 0 ? lossOf(older, earlierLoss, stretches - 1) : *netted;
    } else if (!older.empty()) {
      before += ofStretch(older);
    }
    return std::min(before, netted.value_or(before)) + recent;
  }

 private:
  Money ofStretch(std::span<const Trade> trades) {
    const Money recorded = recordedLoss(trades);
    const double searches = searchesFor(recorded, occasion_);
    const std::vector<Leg> legs = legsOf(runsOf(trades));
    // Without a sale or a resolution, bets are left at their stakes.
    const bool sumsLegs =
        legs.size() > 2 && (occasion_ != Occasion::resolution || hasNewFinals(legs[0], known_));
    const double summed =
        sumsLegs ? summedLossOf(legs, known_, std::max(searches, kSummingShareMin)) : kNoBound;
    const bool pairsLegs = legs.size() <= kPairedLegsMax || std::isinf(summed);
    double loss = std::min(summed, pairsLegs ? parts_.lossOf(trades, searches) : kNoBound);
    for (const Leg& leg : conditioningsOf(trades)) loss += worstLossOf(leg, known_).credits();
    const Money charges = chargesOf(trades);
    return loss < (recorded - charges).credits() ? Money::roundedUp(loss) + charges : recorded;
  }

  const Roster& known_;
  PartBounds parts_;
  Occasion occasion_;
};

}  // namespace

Money roughLossOf(const Leg& leg, const Roster& known) {
  const double loss =
      needsSearch(leg, known) ? summedLossOf({&leg, 1}, known, kSummingShareMin / 20) : kNoBound;
  return loss <= kCreditsPerSearch ? Money::roundedUp(loss) : worstLossOf(leg, known);
}

Money provenLoss(const Position& position, const State& now, Occasion occasion) {
  const Roster& known = now.roster();
  const std::span<const Trade> trades = position.trades;
  std::vector<Leg> legs = legsOf(runsOf(trades));
  std::ranges::move(conditioningsOf(trades), std::back_inserter(legs));
  const Money certain = position.earlierLoss + chargesOf(trades);
  if (legs.empty()) return certain;
  const TableSize size(now, known);
  const double outcomes = outcomesLeft(known);
  const double affordable = kOutcomesPerSearch * searchesFor(recordedLoss(trades), occasion) /
                            static_cast<double>(legs.size());
  if (outcomes <= std::max(kFewOutcomes, affordable) &&
      size.allowsEnumerating(outcomes, legs.size())) {
    if (const auto loss = exactLoss(legs, known)) return certain + Money::roundedUp(*loss);
  }
  // Once a netting has freed what an earlier sale left behind, later ones must too.
  const bool looksBack = occasion == Occasion::request ||
                         (occasion == Occasion::sale && wasNettedSinceSoldOut(trades));
  return Netting(now, size, occasion)
      .lossOf(trades, position.earlierLoss, looksBack ? kStretchesNettedAgain : 0);
}

}  // namespace lavex
