#include <algorithm>

#include "engine/exchange/bookkeeping/facts.h"

namespace lavex {

namespace {

// Call it with -1 before a holding's money changes, and with 1 after.
void countIfInProfit(Market& market, const Holding& holding, int sign) {
  if (market.finalVersion == 0 && holding.paidIn() < Money()) market.holdingsInProfit += sign;
}

void recordPayout(Holding& held, const Event& event, const PaidOut& fact, const Roster& roster) {
  if (fact.reason == PayoutReason::shares) {
    ensure(collectShares(held.shares, roster) == event.gain(), "shares pay what they are due");
    held.sharesPaidIn -= event.gain();
    return;
  }
  held.legsPaidIn -= event.gain();
  // Release 0.1 could pay the rest of a sale later. The next bet records what was paid in after
  // that, so the trades before it are still not needed.
  const bool completesSale = event.actor == kOperator && fact.reason == PayoutReason::netting &&
                             held.lastNetting == held.lastTrade;
  if (!completesSale) held.soldOutVersion = 0;
  held.lastNetting = event.seq;
  held.settled = fact.reason == PayoutReason::settlement;
  // Those of a market that refunds are never paid.
  if (held.settled) held.shares.clear();
}

}  // namespace

void recordTrade(Holding& holding, const Event& event) {
  const auto& trade = std::get<Traded>(event.fact);
  ++holding.trades;
  holding.legGap = trade.isOnlyShares ? event.seq - holding.lastLeg() : 0;
  holding.lastTrade = event.seq;
  if (!trade.isSale()) holding.staked += trade.worstLoss;

  const Money forShares = trade.shareCost - trade.completeSets;
  addShares(holding.shares, trade.shares, forShares);
  holding.sharesPaidIn += forShares;

  const Money forLegs = (trade.order != 0 ? trade.worstLoss : Money()) - event.gain() - forShares;
  holding.legsPaidIn += forLegs;
  if (trade.isOnlyShares && forLegs == Money()) return;
  // A bet for points nets the position too.
  if (trade.isSale() || forLegs != trade.worstLoss) holding.lastNetting = event.seq;
  // A part sale may have netted older trades than the last full one, and paid out on them.
  if (trade.isSale())
    holding.soldOutVersion = trade.reach == 1 && !trade.isOnlyShares ? event.version : 0;
}

void applyFact(Books& books, const Event& event, const Traded& fact) {
  Market& traded = marketOf(books, event);
  Holding& held = holdingOf(books, event);
  ensure(fact.previous == held.lastTrade && fact.paidInBefore == held.legsPaidIn,
         "a trade follows its holding");
  traded.traders += held.trades == 0 ? 1 : 0;
  ++traded.trades;
  traded.ordersDue = false;
  if (!fact.isSale()) traded.volume += fact.worstLoss;
  if (fact.charge && fact.counterOrder == 0)
    traded.backing.value() += *fact.charge + fact.shareCost;
  countIfInProfit(traded, held, -1);
  recordTrade(held, event);
  countIfInProfit(traded, held, 1);
  if (fact.order == 0) return;
  Order& order = books.orders.edit(fact.order);
  order.spent += fact.worstLoss;
  ensure(order.status == OrderStatus::open && order.unspent() >= Money(),
         "a fill is within its order's budget");
  *std::ranges::find(traded.orders, order.id, &Order::id) = order;
}

void applyFact(Books& books, const Event& event, const PaidOut& fact) {
  Market& market = marketOf(books, event);
  Holding& held = holdingOf(books, event);
  ensure(!held.settled, "a holding is settled once");
  countIfInProfit(market, held, -1);
  recordPayout(held, event, fact, market.state->roster());
  countIfInProfit(market, held, 1);
}

void applyFact(Books& books, const Event& event, const PayoutsAdvanced& fact) {
  marketOf(books, event).paidThrough = fact.paidThrough;
}

void applyFact(Books& books, const Event& event, const OrderPlaced& fact) {
  ensure(event.gain() == -fact.terms.budget, "an order reserves its budget");
  const Order order{event.createdId(), event.market, event.account, fact.terms, event.at};
  marketOf(books, event).orders.push_back(books.orders.add(order.id, order));
  marketOf(books, event).ordersDue = true;
}

void applyFact(Books& books, const Event& event, const OrderEnded& fact) {
  Order& order = books.orders.edit(fact.order);
  ensure(order.status == OrderStatus::open && event.gain() == order.unspent(),
         "an order ends once, and frees what is left of its budget");
  order.status = fact.status;
  std::erase_if(marketOf(books, event).orders,
                [&](const Order& open) { return open.id == order.id; });
}

}  // namespace lavex
