#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/collateral/leg_loss.h"
#include "engine/collateral/netting/netting.h"
#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/position/position.h"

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
    } else if (const auto* prices = std::get_if<Distribution>(&view.estimate)) {
      all.insert(all.end(), prices->begin(), prices->end());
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

// Undoes a fraction of the unsold moves of a position that onModels() gave, then nets.
Sale legSale(const Position& position, const StatePtr& now, const MarketMaker& maker,
             double fraction, Netting& netting) {
  const std::span<const Trade> trades = position.trades;
  const std::vector<UnsoldBet> bets = unsoldBets(trades);
  const double liquidity = maker.liquidity;
  const StatePtr model = now->model();
  Sale sale{.after = now};
  Position sold = position;
  if (fraction > 0 && !bets.empty()) {
    Unwinding undone = fraction == 1 ? unwindAll(trades, model, liquidity)
                                     : unwind(bets, model, liquidity, fraction);
    if (!undone.state) undone = unwindWithinLimits(bets, model, liquidity, fraction);
    if (undone.stoppedShort) {
      sale.shortfall = Shortfall::limit;
    } else if (movedClosedQuestion(bets, now->roster())) {
      sale.shortfall = Shortfall::closedQuestion;
    }
    // Bets that never moved anything are sold too, or they would stay for good.
    if (fraction > 0 && (undone.moved || sale.shortfall == Shortfall::none)) {
      sale.sold = fraction;
      sale.step = now->stepTo(*undone.state);
      sale.after = now->apply(sale.step);
      const Leg leg{model, sale.after->model(), liquidity};
      sale.charge = chargeFor(maker, *now, *sale.after).amount;
      sale.worstLoss = std::max(worstLossOf(leg, now->roster()) + sale.charge, Money());
      sold.trades.push_back(
          {leg, sale.step, sale.worstLoss, sale.sold, position.paidIn, sale.charge});
    }
  }
  const Money loss = netting.lossOf(sold.trades, sold.earlierLoss);
  // What the position proved before still holds, so a sale never needs more than its own bound.
  sale.cash = std::max(position.paidIn - loss, -sale.worstLoss);
  return sale;
}

// The loss is about convex in the fraction, so a part may need no cash where the whole does.
Sale legSaleAbove(const Position& position, const StatePtr& now, const MarketMaker& maker,
                  double fraction, std::optional<Money> cashMin) {
  constexpr int kHalvings = 3;
  Netting netting(now, Occasion::sale);
  Sale sale = legSale(position, now, maker, fraction, netting);
  if (!cashMin || sale.cash >= *cashMin) return sale;
  const double asked = sale.sold;
  Sale best{.after = now};
  for (int halvings = 1; halvings <= kHalvings; ++halvings) {
    sale = legSale(position, now, maker, best.sold + std::ldexp(asked, -halvings), netting);
    if (sale.cash >= *cashMin && sale.sold > best.sold) best = std::move(sale);
  }
  best.shortfall = Shortfall::cash;
  return best;
}

Sale shareSale(const ShareHoldings& holdings, const StatePtr& now, const MarketMaker& maker,
               const SaleTerms& terms) {
  Sale sale{.after = now};
  if (terms.indicator) requireOpen(now->roster(), *terms.indicator);
  for (const auto& [held, cost] : holdings) {
    if (terms.keepsShares || terms.fraction == 0) break;
    if (terms.indicator.value_or(held.indicator) != held.indicator) continue;
    const Indicator& indicator = now->roster().at(held.indicator);
    if (!indicator.isOpen()) {
      if (!indicator.isFinal()) sale.shortfall = Shortfall::closedQuestion;
      continue;
    }
    Shares part = held;
    for (std::int64_t& micros : part.micros) {
      const auto scaled = static_cast<std::int64_t>(terms.fraction * static_cast<double>(micros));
      micros = terms.fraction == 1 ? -micros : -std::min(micros, scaled);
    }
    if (std::ranges::min(part.micros) < 0) sale.shares.push_back(std::move(part));
  }
  if (sale.shares.empty()) return sale;
  sale.after = now->apply(stepTrading(sale.shares, maker.liquidity));
  // Selling only lowers Q, so a charge above 0 could only be the margin.
  sale.shareCash = std::max(-chargeFor(maker, *now, *sale.after).amount, Money());
  return sale;
}

}  // namespace

Sale quoteSale(const Position& position, const StatePtr& now, const MarketMaker& maker,
               const SaleTerms& terms) {
  requireBetween("fraction", terms.fraction, 0, 1);
  Sale shares = shareSale(position.shares, now, maker, terms);
  Sale sale{.after = shares.after};
  if (!terms.indicator && (!position.trades.empty() || position.paidIn != position.earlierLoss)) {
    const Position legs = onModels(position);
    const MarketMaker next = maker.charged(-shares.shareCash);
    std::optional<Money> cashMin = terms.minCash;
    if (cashMin) cashMin = *cashMin < Money() ? *cashMin - shares.shareCash : Money();
    sale = legSaleAbove(legs, shares.after, next, terms.fraction, cashMin);
  }
  sale.step = stepTrading(shares.shares, maker.liquidity,
                          sale.sold > 0 ? std::optional(std::move(sale.step)) : std::nullopt);
  sale.shortfall = std::max(sale.shortfall, shares.shortfall);
  sale.shares = std::move(shares.shares);
  sale.shareCash = shares.shareCash;
  sale.cash += shares.shareCash;
  return sale;
}

}  // namespace lavex
