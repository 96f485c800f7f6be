#include <algorithm>

#include "engine/exchange/bookkeeping/facts.h"

namespace lavex {

void recordTrade(Holding& holding, const Event& event) {
  const auto& trade = std::get<Traded>(event.fact);
  ++holding.trades;
  holding.lastTrade = event.seq;
  if (trade.isSale()) {
    holding.paidIn -= event.gain();
    holding.lastNetting = event.seq;
    // A part sale may have netted older trades than the last full one, and paid out on them.
    holding.soldOutVersion = trade.reach == 1 ? event.version : 0;
  } else {
    const Money cost = trade.order != 0 ? trade.worstLoss : -event.gain();
    holding.paidIn += cost;
    holding.staked += trade.worstLoss;
    // A bet for points nets the position.
    if (cost != trade.worstLoss) holding.lastNetting = event.seq;
  }
}

void keep(Books& books, const Event& event, const Traded& fact) {
  Market& traded = marketOf(books, event);
  Holding& held = holdingOf(books, event);
  ensure(fact.previous == held.lastTrade && fact.paidInBefore == held.paidIn,
         "a trade follows its holding");
  traded.traders += held.trades == 0 ? 1 : 0;
  ++traded.trades;
  traded.ordersDue = false;
  if (!fact.isSale()) traded.volume += fact.worstLoss;
  recordTrade(held, event);
  if (fact.order == 0) return;

  Order& order = books.orders.edit(fact.order);
  order.spent += fact.worstLoss;
  ensure(order.status == OrderStatus::open && order.unspent() >= Money(),
         "a fill is within its order's budget");
  *std::ranges::find(traded.orders, order.id, &Order::id) = order;
  if (!traded.listing->cap) traded.pot += fact.worstLoss;
}

void keep(Books& books, const Event& event, const PaidOut& fact) {
  Holding& held = holdingOf(books, event);
  ensure(!held.settled, "a holding is settled once");
  held.paidIn -= event.gain();
  // The next bet records what was paid in after this, so the trades before it are still not needed.
  const bool completesSale = event.actor == kOperator && fact.reason == PayoutReason::netting &&
                             held.lastNetting == held.lastTrade;
  if (!completesSale) held.soldOutVersion = 0;
  held.lastNetting = event.seq;
  held.settled = fact.reason == PayoutReason::settlement;
}

void keep(Books& books, const Event& event, const PayoutsAdvanced& fact) {
  marketOf(books, event).paidThrough = fact.paidThrough;
}

void keep(Books& books, const Event& event, const OrderPlaced& fact) {
  ensure(event.gain() == -fact.terms.budget, "an order reserves its budget");
  const Order order{event.seq, event.market, event.account, fact.terms, event.at};
  marketOf(books, event).orders.push_back(books.orders.add(order.id, order));
  marketOf(books, event).ordersDue = true;
}

void keep(Books& books, const Event& event, const OrderEnded& fact) {
  Order& order = books.orders.edit(fact.order);
  ensure(order.status == OrderStatus::open && event.gain() == order.unspent(),
         "an order ends once, and frees what is left of its budget");
  order.status = fact.status;
  std::erase_if(marketOf(books, event).orders,
                [&](const Order& open) { return open.id == order.id; });
}

}  // namespace lavex
