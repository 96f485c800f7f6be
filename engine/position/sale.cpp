#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/position/netting.h"
#include "engine/position/position.h"

namespace lavex {
namespace {

struct Unwinding {
  StatePtr state;
  bool skipped = false;
};

// `fraction` of the opposite of every unsold bet, newest first. No state if it passes a limit.
Unwinding unwind(std::span<const Trade> trades, StatePtr from, double liquidity, double fraction) {
  Unwinding result{std::move(from)};
  double unsold = 1;
  for (auto trade = trades.rbegin(); trade != trades.rend() && unsold > 0 && result.state;
       ++trade) {
    unsold *= 1 - trade->sold;
    if (trade->sold > 0) continue;
    const double share = fraction * unsold * trade->leg.liquidity / liquidity;
    StatePtr next = result.state->opposed(*trade->leg.before, trade->step, share);
    result.skipped |= next == result.state;
    result.state = std::move(next);
  }
  return result;
}

// Where the account's latest unbroken run of trades starts, or the end if others have traded since.
std::size_t startOfRun(std::span<const Trade> trades, const State& now, double liquidity) {
  std::size_t start = trades.size();
  const State* next = &now;
  while (start > 0 && trades[start - 1].leg.liquidity == liquidity &&
         isSameState(*trades[start - 1].leg.after, *next) && trades[start - 1].sold < 1) {
    next = trades[--start].leg.before.get();
  }
  return start;
}

}  // namespace

Sale quoteSale(const Position& position, const StatePtr& now, double liquidity, double fraction) {
  requireBetween("fraction", fraction, 0, 1);
  const std::span<const Trade> trades = position.trades;
  Sale sale{.after = now, .sold = fraction};
  if (fraction > 0) {
    const std::size_t kept = fraction == 1 ? startOfRun(trades, *now, liquidity) : trades.size();
    Unwinding best =
        unwind(trades.first(kept), kept < trades.size() ? trades[kept].leg.before : now, liquidity,
               fraction);
    if (!best.state) {
      sale.shortfall = Shortfall::limit;
      best = {now};
      sale.sold = 0;
      for (double stride = fraction / 2; stride > fraction / 1000; stride /= 2) {
        Unwinding trial = unwind(trades, now, liquidity, sale.sold + stride);
        if (!trial.state) continue;
        best = std::move(trial);
        sale.sold += stride;
      }
    } else if (best.skipped) {
      sale.shortfall = Shortfall::closedQuestion;
    }
    sale.after = best.state;
  }
  sale.step = now->stepTo(*sale.after);
  std::vector<Trade> all(trades.begin(), trades.end());
  if (sale.after != now) {
    sale.after = now->apply(sale.step);
    const Leg leg{now, sale.after, liquidity};
    sale.worstLoss = worstLossOf(leg, now->roster());
    all.push_back({leg, sale.step, sale.worstLoss, sale.sold});
  }
  sale.cash =
      position.paidIn - position.earlierLoss - Money::roundedUp(provenLoss(all, now->roster()));
  return sale;
}

}  // namespace lavex
