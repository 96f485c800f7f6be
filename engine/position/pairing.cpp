#include "engine/position/pairing.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <utility>

#include "engine/position/unwinding.h"

namespace lavex {
namespace {

// A sale of more lots than this is cut in another order than it was made in.
constexpr std::size_t kOrderedLotsMax = 64;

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
  Money recorded;
  for (const Trade& trade : run) recorded += trade.worstLoss;
  const Leg& first = run.front().leg;
  return {{{first.before, run.back().leg.after, first.liquidity}},
          recorded.credits(),
          run.size() == 1 && !run[0].isSale()};
}

// A change of the latent's two natural parameters, as a point in the plane.
using Pull = std::complex<double>;

Pull pullOf(std::span<const UnsoldBet> bets, const LatentView& origin) {
  const auto natural = [&](const State& state) {
    const LatentView latent = state.view(Detail::latent).latents[0];
    const double precision = std::pow(origin.sd / latent.sd, 2);
    // A change of precision counts as much as it tilts the latent 2 sd out.
    return Pull((latent.mean - origin.mean) / origin.sd * precision, 2 * precision);
  };
  Pull pull;
  for (const auto& [trade, share] : bets) {
    const Leg& leg = trade->leg;
    pull += share * leg.liquidity * (natural(*leg.after) - natural(*leg.before));
  }
  return pull;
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
    const bool reorders = soldEach && lots_.size() > kOrderedLotsMax;
    for (const std::size_t index : reorders ? balancedOrder(*rest.before) : newestFirst()) {
      Lot& lot = lots_[index];
      soldEach = soldEach && sell(lot, rest, 1 - kept, sellsAgain && kept > 0);
      for (UnsoldBet& bet : lot.bets) bet.share *= kept;
    }
    if (rest.before != run.front().leg.before) fresh.part = {{rest}};
    if (soldEach && !reorders && fresh.bets.empty() && parts_.size() > earlierParts) {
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

  std::vector<std::size_t> newestFirst() const {
    std::vector<std::size_t> order(lots_.size());
    std::iota(order.rbegin(), order.rend(), 0);
    return order;
  }

  // A long sale wanders far in its own order, and a pair's loss grows with that distance. This
  // order stays near `start` for as long as it can.
  std::vector<std::size_t> balancedOrder(const State& start) const {
    std::vector<std::size_t> order = newestFirst();
    const std::vector<LatentView> latents = start.view(Detail::latent).latents;
    if (latents.empty()) return order;
    std::vector<Pull> pulls;
    pulls.reserve(lots_.size());
    for (const Lot& lot : lots_) pulls.push_back(pullOf(lot.bets, latents[0]));
    Pull reached;
    for (auto next = order.begin(); next != order.end(); ++next) {
      const auto distance = [&](std::size_t index) { return std::norm(reached + pulls[index]); };
      std::iter_swap(next, std::ranges::min_element(next, order.end(), {}, distance));
      reached += pulls[*next];
    }
    return order;
  }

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
