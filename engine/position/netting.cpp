#include "engine/position/netting.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "engine/core/refusal.h"
#include "engine/position/leg_loss.h"
#include "engine/position/loss_terms.h"
#include "engine/position/part_bounds.h"

namespace lavex {
namespace {

// Each full search that a position's pairs share needs this much at stake.
constexpr double kCreditsPerSearch = 5;
// Up to this many outcomes, N/A included, a position is enumerated however little is at stake.
constexpr double kFewOutcomes = 60'000;
// Beyond that, the legs times the outcomes that one search's work enumerates.
constexpr double kOutcomesPerSearch = 2.5e6;
// Of a search, however little is at stake: under a millisecond.
constexpr double kSummingShareMin = 0.012;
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
    return withMargin(enumerateMaximum(LossTerms(legs, known).terms(), true), legs, known);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return std::nullopt;
  }
}

double recordedLoss(std::span<const Trade> trades) {
  Money recorded;
  for (const Trade& trade : trades) recorded += trade.worstLoss;
  return recorded.credits();
}

// How many full searches are worth their time, with this much at stake.
double searchesFor(double credits, const Effort& effort) {
  return std::min(credits / kCreditsPerSearch, effort.searchesMax);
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
  Netting(const State& now, const TableSize& size, const Effort& effort)
      : known_(now.roster()), parts_(now, size), effort_(effort) {}

  // Each sale of everything ends a stretch, which was netted then. This many are netted again.
  Money lossOf(std::span<const Trade> trades, Money earlierLoss, int stretches) {
    const std::size_t start = latestFreshStart(trades);
    const std::span<const Trade> older = trades.first(start);
    const Money recent = Money::roundedUp(ofStretch(trades.subspan(start)));
    const std::optional<Money>& netted = trades[start].paidInBefore;
    Money before = earlierLoss;
    if (!older.empty() && netted && !hasNewFinals(older.back().leg, known_)) {
      before = stretches > 0 ? lossOf(older, earlierLoss, stretches - 1) : *netted;
    } else if (!older.empty()) {
      before += Money::roundedUp(ofStretch(older));
    }
    return std::min(before, netted.value_or(before)) + recent;
  }

 private:
  double ofStretch(std::span<const Trade> trades) {
    const double recorded = recordedLoss(trades);
    const double searches = searchesFor(recorded, effort_);
    const std::vector<Leg> legs = legsOf(runsOf(trades));
    // Without a sale or a resolution, bets are left at their stakes.
    const bool sumsLegs =
        legs.size() > 2 && (!effort_.keepsStakes || hasNewFinals(legs[0], known_));
    const double summed =
        sumsLegs ? summedLossOf(legs, known_, std::max(searches, kSummingShareMin)) : kNoBound;
    const bool pairsLegs = legs.size() <= effort_.pairedLegsMax || std::isinf(summed);
    return std::min({recorded, summed, pairsLegs ? parts_.lossOf(trades, searches) : kNoBound});
  }

  const Roster& known_;
  PartBounds parts_;
  Effort effort_;
};

}  // namespace

Money roughLossOf(const Leg& leg, const Roster& known, const Effort& effort) {
  const double loss =
      needsSearch(leg, known) ? summedLossOf({&leg, 1}, known, kSummingShareMin / 20) : kNoBound;
  // A rough bound can be so loose that the ledger could not add it up.
  const bool isGoodEnough = loss <= (effort.isHurried ? Money::kCreditsMax : kCreditsPerSearch);
  return isGoodEnough ? std::max(Money::roundedUp(loss), Money()) : worstLossOf(leg, known);
}

Money provenLoss(const Position& position, const State& now, const Effort& effort) {
  const Roster& known = now.roster();
  const std::span<const Trade> trades = position.trades;
  const std::vector<Part> runs = runsOf(trades);
  if (runs.empty()) return position.earlierLoss;
  const TableSize size(now, known);
  const double outcomes = outcomesLeft(known, true);
  const double affordable = kOutcomesPerSearch * searchesFor(recordedLoss(trades), effort) /
                            static_cast<double>(runs.size());
  if (outcomes <= std::max(kFewOutcomes, affordable) &&
      size.allowsEnumerating(outcomes, runs.size())) {
    if (const auto loss = exactLoss(legsOf(runs), known))
      return position.earlierLoss + Money::roundedUp(*loss);
  }
  // A sale in a hurry leaves cash behind. Once a netting has freed that, later ones must too.
  const bool looksBack = effort.looksBack || (!effort.keepsStakes && wasNettedSinceSoldOut(trades));
  return Netting(now, size, effort)
      .lossOf(trades, position.earlierLoss, looksBack ? kStretchesNettedAgain : 0);
}

}  // namespace lavex
