#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/refusal.h"
#include "engine/position/netting.h"
#include "engine/position/position.h"
#include "engine/position/unwinding.h"

namespace lavex {
namespace {

// Where the account's latest unbroken run of trades starts: the end, if others have traded since.
std::size_t startOfRun(std::span<const Trade> trades, const Leg& now) {
  std::size_t start = trades.size();
  const Leg* next = &now;
  while (start > 0 && trades[start - 1].sold < 1 && follows(trades[start - 1].leg, *next)) {
    next = &trades[--start].leg;
  }
  return start;
}

// Goes back to where the latest run started, which is exact, and opposes only what came before.
Unwinding unwindAll(std::span<const Trade> trades, const StatePtr& now, double liquidity) {
  const std::size_t start = startOfRun(trades, {now, now, liquidity});
  const bool restores = start < trades.size();
  Unwinding result = unwind(unsoldBets(trades.first(start)),
                            restores ? trades[start].leg.before : now, liquidity, 1);
  result.moved |= restores;
  return result;
}

// Halves its way to the most that can be sold short of a limit, and lowers `fraction` to that.
Unwinding unwindWithinLimits(std::span<const UnsoldBet> bets, const StatePtr& now, double liquidity,
                             double& fraction) {
  constexpr int kHalvings = 10;
  const double asked = std::exchange(fraction, 0);
  Unwinding best{now};
  for (int halvings = 1; halvings <= kHalvings; ++halvings) {
    const double trial = fraction + std::ldexp(asked, -halvings);
    Unwinding reached = unwind(bets, now, liquidity, trial);
    if (!reached.state) continue;
    best = std::move(reached);
    fraction = trial;
  }
  best.stoppedShort = true;
  return best;
}

bool differs(const IndicatorView& first, const IndicatorView& second) {
  const auto figures = [](const IndicatorView& view) {
    std::vector<double> all = view.loadings;
    if (const Range* range = std::get_if<Range>(&view.estimate)) {
      all.insert(all.end(), {range->median, range->high - range->low});
    } else {
      all.push_back(std::get<double>(view.estimate));
    }
    return all;
  };
  return !std::ranges::equal(figures(first), figures(second), [](double one, double other) {
    return std::abs(one - other) <= 1e-9 * std::abs(one);
  });
}

// Whether one of the bets moved a question that has closed since.
bool movedClosedQuestion(std::span<const UnsoldBet> bets, const Roster& now) {
  // In questions viewed. Past that, a question that closed is taken to have been moved.
  std::size_t workLeft = 100'000;
  for (const UnsoldBet& bet : bets) {
    const Leg& leg = bet.trade->leg;
    std::vector<std::size_t> closed;
    for (std::size_t i = 0; i < leg.before->size(); ++i) {
      if (leg.before->roster()[i].isOpen() && !now[i].isOpen()) closed.push_back(i);
    }
    if (closed.empty()) continue;
    if (workLeft < now.size()) return true;
    workLeft -= now.size();
    const View before = leg.before->view(Detail::prices);
    const View after = leg.after->view(Detail::prices);
    const auto moved = [&](std::size_t i) {
      return differs(before.indicators[i], after.indicators[i]);
    };
    if (std::ranges::any_of(closed, moved)) return true;
  }
  return false;
}

Sale withCash(Sale sale, Position position, const Leg& leg, const Effort& effort) {
  if (sale.sold > 0) {
    sale.worstLoss = roughLossOf(leg, leg.before->roster(), effort);
    position.trades.push_back({leg, sale.step, sale.worstLoss, sale.sold, position.paidIn});
  }
  // What the position proved before still holds, so a sale never needs more than its own bound.
  sale.cash =
      std::max(position.paidIn - provenLoss(position, *leg.before, effort), -sale.worstLoss);
  return sale;
}

}  // namespace

Sale planSale(const Position& position, const StatePtr& now, double liquidity, double fraction) {
  requireBetween("fraction", fraction, 0, 1);
  const std::span<const Trade> trades = position.trades;
  const std::vector<UnsoldBet> bets = unsoldBets(trades);
  if (fraction == 0 || bets.empty()) return {.step = now->stepTo(*now), .after = now};
  Unwinding undone =
      fraction == 1 ? unwindAll(trades, now, liquidity) : unwind(bets, now, liquidity, fraction);
  if (!undone.state) undone = unwindWithinLimits(bets, now, liquidity, fraction);
  Sale sale{.step = now->stepTo(*undone.state), .after = now};
  if (undone.stoppedShort) {
    sale.shortfall = Shortfall::limit;
  } else if (movedClosedQuestion(bets, now->roster())) {
    sale.shortfall = Shortfall::closedQuestion;
  }
  // Bets that never moved anything are sold too, or they would stay for good.
  if (undone.moved || sale.shortfall == Shortfall::none) {
    sale.sold = fraction;
    sale.after = now->apply(sale.step);
  }
  return sale;
}

Sale netSale(const Sale& plan, const Position& position, const StatePtr& now, double liquidity,
             std::optional<Money> enough) {
  const Leg leg{now, plan.after, liquidity};
  if (enough) {
    for (const Effort& effort : {kQuickEffort, kBriskEffort}) {
      Sale sale = withCash(plan, position, leg, effort);
      if (sale.cash >= *enough) return sale;
    }
  }
  return withCash(plan, position, leg, plan.sold == 0 ? kExhaustiveEffort : kFullEffort);
}

Sale quoteSale(const Position& position, const StatePtr& now, double liquidity, double fraction,
               std::optional<Money> enough) {
  return netSale(planSale(position, now, liquidity, fraction), position, now, liquidity, enough);
}

}  // namespace lavex
