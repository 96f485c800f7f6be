#include "engine/position/position.h"

#include <algorithm>
#include <utility>

#include "engine/collateral/netting/netting.h"
#include "engine/collateral/netting/unwinding.h"

namespace lavex {

Money Position::add(const StatePtr& before, double liquidity, const Quote& bet) {
  if (bet.shares) {
    const Money sets = completeSets(shares, *bet.shares);
    addShares(shares, {&*bet.shares, 1}, bet.stake - sets);
    return sets;
  }
  trades.push_back({{before, bet.after, liquidity}, bet.step, bet.stake, 0, paidIn, bet.charge});
  paidIn += bet.stake;
  return {};
}

void Position::add(const StatePtr& before, double liquidity, const Sale& sale) {
  addShares(shares, sale.shares, -sale.shareCash);
  if (sale.sold > 0) {
    trades.push_back({{before, sale.after, liquidity},
                      sale.step,
                      sale.worstLoss,
                      sale.sold,
                      paidIn,
                      sale.charge});
  }
  paidIn -= sale.cash - sale.shareCash;
}

Money valueOf(const Shares& shares, const State& now, const MarketMaker& maker) {
  const Indicator& indicator = now.roster().at(shares.indicator);
  if (!indicator.isOpen()) return Money::roundedDown(meanPayout(shares, now));
  return quoteSale({.shares = {{shares}}}, now.shared_from_this(), maker, 1).cash;
}

Position onModels(Position position) {
  StatePtr last;
  StatePtr lastModel;
  for (Trade& trade : position.trades) {
    Leg& leg = trade.leg;
    if (!trade.charge) {
      trade.charge =
          trade.isConditional ? Money() : chargeFor(leg.liquidity, *leg.before, *leg.after).amount;
    }
    leg.before = leg.before == last ? lastModel : leg.before->model();
    last = std::exchange(leg.after, leg.after->model());
    lastModel = leg.after;
  }
  return position;
}

Money freeCash(const Position& position, const State& now) {
  Netting netting(now.shared_from_this(), Occasion::resolution);
  return std::max(position.paidIn - netting.lossOf(onModels(position).trades, position.earlierLoss),
                  Money());
}

double legPayoff(double liquidity, double logScoreBefore, double logScoreAfter) {
  return liquidity * (logScoreAfter - logScoreBefore);
}

Money payout(Money paidIn, double payoff) {
  return std::max(paidIn + Money::roundedDown(payoff), Money());
}

Money uncoveredLoss(Money paidIn, double payoff) {
  // Legs that cancel exactly need no margin, but their summed payoffs still round.
  constexpr Money kRoundingMax = Money::fromMicros(100);
  const Money lacking = -(paidIn + Money::roundedDown(payoff));
  return lacking > kRoundingMax ? lacking : Money();
}

double payoff(std::span<const Trade> trades, const Settlement& settlement) {
  double total = 0;
  for (const Trade& trade : trades) {
    const Leg& leg = trade.leg;
    if (trade.charge || trade.isConditional) {
      total += settlement.payoff(leg) - trade.charge.value_or(Money()).credits();
      const std::optional<Leg> rest = trade.isConditional ? conditioningOf(leg) : std::nullopt;
      if (rest) total += settlement.payoff(*rest);
      continue;
    }
    for (std::size_t at = 0; at < settlement.outcomes().size(); ++at) {
      const Outcome& outcome = settlement.outcomes()[at];
      total += settlement.weights()[at] * legPayoff(leg.liquidity, leg.before->logScore(outcome),
                                                    leg.after->logScore(outcome));
    }
  }
  return total;
}

double payoff(std::span<const Trade> trades, std::span<const Category> outcome) {
  return payoff(trades, Settlement(Outcome(outcome.begin(), outcome.end())));
}

}  // namespace lavex
