#include "engine/collateral/netting/netting.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "engine/collateral/leg_loss.h"
#include "engine/collateral/netting/unwinding.h"

namespace lavex {
namespace {

// Each full search that a position's pairs share needs this much at stake.
constexpr double kCreditsPerSearch = 5;
// As in enumerationWork(). Up to kFewOutcomes, a position gets kFewOutcomesWork however little is
// at stake. A sale gets more where only enumeration is tight.
constexpr double kFewOutcomes = 60'000;
constexpr double kFewOutcomesWork = 4e9;
constexpr double kWorkPerSearch = 4e8;
constexpr double kWorkPerSearchIfLoose = 3.2e9;
// Of a search, however little is at stake: under a millisecond.
constexpr double kSummingShareMin = 0.012;
// With more legs, bounding them all at once is tighter than adding up pairs, or much quicker.
constexpr std::size_t kPairedLegsMax = 40;
constexpr double kNoBound = std::numeric_limits<double>::infinity();

std::vector<Leg> legsOf(std::span<const Part> runs) {
  std::vector<Leg> legs;
  legs.reserve(runs.size());
  for (const Part& run : runs) legs.push_back(run.legs[0]);
  return legs;
}

Money recordedLoss(std::span<const Trade> trades) {
  Money recorded;
  for (const Trade& trade : trades) recorded += trade.worstLoss;
  return recorded;
}

// One past the latest sale of everything that other trades follow, or 0.
std::size_t latestFreshStart(std::span<const Trade> trades) {
  std::size_t start = trades.size() - 1;
  while (start > 0 && trades[start - 1].sold < 1) --start;
  return start;
}

bool hasLooseBounds(const State& now) {
  return now.family() == Family::factors ||
         std::ranges::any_of(now.roster(), [](const Indicator& indicator) {
           return !indicator.isDetermined() && !indicator.answers.isYesNo();
         });
}

}  // namespace

Netting::Netting(StatePtr now, Occasion occasion)
    : now_(std::move(now)),
      known_(now_->roster()),
      occasion_(occasion),
      size_(*now_, known_),
      exact_(known_, size_) {}

// Each sale of everything ends a stretch, which was netted then.
Money Netting::lossOf(std::span<const Trade> trades, Money earlierLoss) {
  if (const auto loss = exactly(trades, kWorkPerSearch)) return earlierLoss + *loss;
  PartBounds parts(*now_, size_);
  const std::size_t start = latestFreshStart(trades);
  const std::span<const Trade> older = trades.first(start);
  const Money recent = ofStretch(trades.subspan(start), parts);
  const std::optional<Money>& netted = trades[start].paidInBefore;
  if (netted && !older.empty() && !hasNewFinals(older.back().leg, known_)) return *netted + recent;
  const Money before = earlierLoss + ofStretch(older, parts);
  return std::min(before, netted.value_or(before)) + recent;
}

Money Netting::ofStretch(std::span<const Trade> trades, PartBounds& parts) {
  const bool goesFurther = occasion_ == Occasion::sale && hasLooseBounds(*now_);
  if (const auto loss = exactly(trades, goesFurther ? kWorkPerSearchIfLoose : kWorkPerSearch)) {
    return *loss;
  }
  const Money recorded = recordedLoss(trades);
  const double searches = searchesFor(trades);
  const std::vector<Leg> legs = legsOf(runsOf(trades));
  // Without a sale or a resolution, bets are left at their stakes.
  const bool sumsLegs =
      legs.size() > 2 && (occasion_ == Occasion::sale || hasNewFinals(legs[0], known_));
  const double summed =
      sumsLegs ? summedLossOf(legs, known_, std::max(searches, kSummingShareMin)) : kNoBound;
  const bool pairsLegs = legs.size() <= kPairedLegsMax || std::isinf(summed);
  double loss = std::min(summed, pairsLegs ? parts.lossOf(trades, searches) : kNoBound);
  for (const Leg& leg : conditioningsOf(trades)) loss += worstLossOf(leg, known_).credits();
  const Money charges = chargesOf(trades);
  return loss < (recorded - charges).credits() ? Money::roundedUp(loss) + charges : recorded;
}

std::optional<Money> Netting::exactly(std::span<const Trade> trades, double workPerSearch) {
  std::vector<Leg> legs = conditioningsOf(trades);
  std::ranges::move(legsOf(runsOf(trades)), std::back_inserter(legs));
  if (legs.empty()) return chargesOf(trades);
  const double workMin = outcomesLeft(known_) <= kFewOutcomes ? kFewOutcomesWork : 0;
  const auto loss = exact_.of(legs, std::max(workMin, workPerSearch * searchesFor(trades)));
  return loss ? std::optional(Money::roundedUp(*loss) + chargesOf(trades)) : std::nullopt;
}

// How many searches of some 30 ms are worth their time, with this much at stake.
double Netting::searchesFor(std::span<const Trade> trades) const {
  return std::min(recordedLoss(trades).credits() / kCreditsPerSearch,
                  occasion_ == Occasion::resolution ? 0.2 : 8);
}

}  // namespace lavex
