#include "api/wire/positions.h"

#include <algorithm>

#include "api/wire/shares.h"

namespace lavex::api {
namespace {

void writeWorth(json::Writer& out, Money cost, Money value) {
  out.field("cost", cost);
  out.field("value", value);
  out.field("profit", value - cost);
}

}  // namespace

void writeProspects(json::Writer& out, const Position& position, const Market& market, Money paidIn,
                    Money due) {
  const Prospects outlook = prospects(position, *market.state);
  const Sale sale = saleOf(market, position, {});
  out.field("expectedValue", outlook.expected + due.credits());
  out.field("worstCase", outlook.worst + due.credits());
  out.field("bestCase", outlook.best + due.credits());
  out.field("saleCash", sale.cash + due);
  out.field("lockedInProfit", std::max(Money(), Money::roundedDown(outlook.worst) + due - paidIn));
  out.field("sellable", sale.after->pack() != market.state->pack());
}

void writeAppraisal(json::Writer& out, const scoring::Appraisal& appraisal, Money paidIn) {
  out.field("expectedValue", appraisal.expected);
  out.field("worstCase", appraisal.worst);
  out.field("bestCase", appraisal.best);
  out.field("saleCash", appraisal.saleCash);
  out.field("lockedInProfit", std::max(Money(), appraisal.worst - paidIn));
  out.field("sellable", appraisal.isSellable);
}

void writeShareHolding(json::Writer& out, const ShareHolding& holding, const State& now,
                       Money value) {
  const Indicator& indicator = now.roster().at(holding.shares.indicator);
  writeShareCounts(out.key("shares"), holding.shares);
  writeAnswer(out, spanOf(holding.shares), indicator.answers);
  writeWorth(out, holding.cost, value);
  out.field("sellable", indicator.isOpen());
}

void writeUnsoldMove(json::Writer& out, const UnsoldMove& move) {
  out.field("share", move.share);
  writeWorth(out, move.cost, move.value);
}

}  // namespace lavex::api
