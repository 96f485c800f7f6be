#include "engine/collateral/netting/pairing.h"

#include <algorithm>
#include <utility>

#include "engine/collateral/netting/unwinding.h"

namespace lavex {
namespace {

bool isVoid(const Leg& leg) { return isSameState(*leg.before, *leg.after); }

// The trades at the front that follow one another, up to a sale of everything.
std::span<const Trade> firstRun(std::span<const Trade> trades) {
  std::size_t count = 1;
  while (count < trades.size() && trades[count - 1].sold < 1 &&
         follows(trades[count - 1].leg, trades[count].leg)) {
    ++count;
  }
  return trades.first(count);
}

Part partOf(std::span<const Trade> run) {
  Money stakes;
  for (const Trade& trade : run) stakes += trade.worstLoss;
  const Leg& first = run.front().leg;
  Part part{{{first.before, run.back().leg.after, first.liquidity}}};
  part.stakes = stakes.credits();
  // A stake for other terms says nothing of the leg alone.
  if (!conditioningsOf(run).empty()) return part;
  part.recordedLoss = (stakes - chargesOf(run)).credits();
  part.isOneBet = run.size() == 1 && !run[0].isSale();
  return part;
}

class Pairing {
 public:
  explicit Pairing(std::size_t pairsMax) : pairsLeft_(pairsMax) {}

  // Takes the run as one sale of the older lots, followed by a new lot with whatever else it did.
  void add(std::span<const Trade> run, bool sellsAgain) {
    double kept = 1;
    for (const Trade& trade : run) kept *= 1 - trade.sold;
    Lot fresh{partOf(run), unsoldBets(run)};
    Leg& rest = fresh.part.legs[0];
    const std::size_t earlierParts = parts_.size();
    bool soldEach = kept < 1;
    for (auto lot = lots_.rbegin(); lot != lots_.rend(); ++lot) {
      soldEach = soldEach && sell(*lot, rest, 1 - kept, sellsAgain && kept > 0);
      for (UnsoldBet& bet : lot->bets) bet.share *= kept;
    }
    if (rest.before != run.front().leg.before) fresh.part = {{rest}};
    if (soldEach && fresh.bets.empty() && parts_.size() > earlierParts) {
      // Little but rounding is left, and the last piece takes that on.
      parts_.back().legs.back().after = fresh.part.legs[0].after;
    } else {
      lots_.push_back(std::move(fresh));
    }
    if (kept == 0) closeLots();
  }

  std::vector<Part> finish() {
    closeLots();
    return std::move(parts_);
  }

 private:
  struct Lot {
    // What has not been paired yet. No legs once all of it has.
    Part part;
    std::vector<UnsoldBet> bets;
  };

  // Cuts the piece that opposes `lot` off the front of `sale`. False if it cannot.
  bool sell(Lot& lot, Leg& sale, double fraction, bool keepsRest) {
    if (lot.bets.empty()) return true;
    if (pairsLeft_ == 0) return false;
    --pairsLeft_;
    const Unwinding piece = unwind(lot.bets, sale.before, sale.liquidity, fraction);
    if (!piece.moved) return piece.state != nullptr;
    Part pair = std::exchange(lot.part, {});
    if (keepsRest && !pair.legs.empty()) {
      const Leg whole = pair.legs[0];
      if (const StatePtr cut = unwind(lot.bets, whole.after, whole.liquidity, fraction).state) {
        lot.part = {{{whole.before, cut, whole.liquidity}}};
        pair = {{{cut, whole.after, whole.liquidity}}};
      }
    }
    pair.legs.push_back({std::exchange(sale.before, piece.state), piece.state, sale.liquidity});
    parts_.push_back(std::move(pair));
    return true;
  }

  void closeLots() {
    for (Lot& lot : lots_) {
      if (!lot.part.legs.empty() && !isVoid(lot.part.legs[0])) {
        parts_.push_back(std::move(lot.part));
      }
    }
    lots_.clear();
  }

  std::size_t pairsLeft_;
  std::vector<Lot> lots_;
  std::vector<Part> parts_;
};

}  // namespace

std::vector<Part> runsOf(std::span<const Trade> trades) {
  std::vector<Part> runs;
  while (!trades.empty()) {
    const std::span<const Trade> run = firstRun(trades);
    trades = trades.subspan(run.size());
    Part part = partOf(run);
    if (!isVoid(part.legs[0])) runs.push_back(std::move(part));
  }
  return runs;
}

std::vector<Part> pairsOf(std::span<const Trade> trades, std::size_t pairsMax) {
  Pairing pairing(pairsMax);
  auto salesLeft = std::ranges::count_if(trades, &Trade::isSale);
  while (!trades.empty()) {
    const std::span<const Trade> run = firstRun(trades);
    trades = trades.subspan(run.size());
    salesLeft -= std::ranges::count_if(run, &Trade::isSale);
    pairing.add(run, salesLeft > 0);
  }
  return pairing.finish();
}

}  // namespace lavex
