#include "engine/exchange/orders.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"
#include "engine/exchange/wording.h"
#include "engine/model/limits.h"

namespace lavex {
namespace {

void endOrder(const CommandContext& context, const Order& order, OrderStatus status) {
  context.post(
      context.books.markets.at(order.market),
      {.account = order.account, .amount = order.unspent(), .fact = OrderEnded{order.id, status}});
}

void checkTrigger(const Market& market, const OrderTerms& terms) {
  if (terms.question == 0) {
    if (!std::isfinite(terms.threshold)) refuseField("threshold", "must be a finite number");
    const View view = market.state->view(Detail::latent);
    if (view.latents.empty() || !view.draggable) {
      refuseField("questionId", "must be given, as this market has no latent that can be dragged");
    }
    return;
  }
  const std::optional<std::size_t> index = market.listing->indexOf(terms.question);
  if (!index) refuseField("questionId", "is not in the market");
  const Indicator& indicator = market.state->roster()[*index];
  if (!indicator.answers.isYesNo()) refuseField("questionId", "must name a yes/no question");
  if (!indicator.isOpen()) {
    throw Refusal(Fault::conflict, "questionClosed", "the question is closed", "questionId");
  }
  requireBetween("threshold", terms.threshold, kProbabilityMin, kProbabilityMax);
}

}  // namespace

bool isCurrent(const CommandContext& context, const Fill& fill) {
  const Order& order = context.books.orders.at(fill.order);
  // The two halves of a match happen together or not at all.
  const bool startsMatch = fill.counterOrder != 0 && fill.price.shares.front().micros[kYes] > 0;
  if (startsMatch && context.books.orders.at(fill.counterOrder).status != OrderStatus::open)
    return false;
  return order.status == OrderStatus::open &&
         context.market(order.market).version == fill.price.version;
}

void execute(const CommandContext& context, const Fill& fill) {
  const Order& order = context.books.orders.at(fill.order);
  const Market& market = context.market(order.market);
  const CommandContext owner{context.books, context.rules, context.now, order.account};
  upgradeMarket(context, market, fill.price);
  Event event = tradeEvent(owner, market, &fill.move, fill.price);
  // The stake comes out of the order's reserve.
  event.amount += fill.price.cost;
  auto& trade = std::get<Traded>(event.fact);
  trade.order = order.id;
  trade.counterOrder = fill.counterOrder;
  owner.post(market, std::move(event));
  if (fill.exhausts) endOrder(owner, order, OrderStatus::spent);
}

void expire(const CommandContext& context, const Order& order) {
  endOrder(context, order, OrderStatus::expired);
}

void endOrdersThatCannotFill(const CommandContext& context, const Market& market) {
  for (const Order& order : std::vector(market.orders)) {
    const std::optional<std::size_t> index = market.listing->indexOf(order.terms.question);
    if (market.phase != Phase::open || (index && !market.state->roster()[*index].isOpen())) {
      endOrder(context, order, OrderStatus::closed);
    }
  }
}

void endOrdersOf(const CommandContext& context, const Market& market, Id account) {
  for (const Order& order : std::vector(market.orders)) {
    if (order.account == account) endOrder(context, order, OrderStatus::closed);
  }
}

Id execute(const CommandContext& context, const PlaceOrder& command) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  const OrderTerms& terms = command.terms;
  requireTrading(market);
  checkTrigger(market, terms);
  checkDeadline("expiresAt", terms.expiresAt, context.now);
  if (terms.budget <= Money()) refuseField("budget", "must be above 0");
  if (market.orders.size() >= kOrdersPerMarketMax ||
      std::cmp_greater_equal(std::ranges::count(market.orders, context.actor, &Order::account),
                             kOrdersPerHoldingMax)) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("a market can have {} open orders, and {} from one account",
                              kOrdersPerMarketMax, kOrdersPerHoldingMax));
  }
  requireCover(context, market, terms.budget, "the budget");
  return context.post(
      market, {.account = context.actor, .amount = -terms.budget, .fact = OrderPlaced{terms}});
}

Id execute(const CommandContext& context, const CancelOrder& command) {
  const Order& order = context.order(command.order);
  context.requireOwner(order.account, "its owner", "cancel an order");
  if (order.status != OrderStatus::open) {
    throw Refusal(Fault::conflict, "orderEnded", "the order has ended already");
  }
  endOrder(context, order, OrderStatus::cancelled);
  return order.id;
}

}  // namespace lavex
