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

// In sd of the latent, or as a share of the nearer of 0 and 1. A fill lands on its threshold only
// to rounding, which must not trigger it again.
constexpr double kTriggerTolerance = 1e-6;

// The move back to the order's threshold, if the market is past it.
std::optional<Move> triggeredMove(const OrderTerms& terms, const Listing& listing,
                                  const View& view) {
  const auto isPast = [&](double value, double scale) {
    const double excess = terms.whenAbove ? value - terms.threshold : terms.threshold - value;
    return excess > kTriggerTolerance * scale;
  };
  if (terms.question == 0) {
    const LatentView& latent = view.latents.front();
    if (!view.draggable || !isPast(latent.mean, latent.sd)) return std::nullopt;
    return LatentMove{terms.threshold, latent.sd};
  }
  const std::size_t index = listing.indexOf(terms.question).value();
  const double probability = std::get<double>(view.indicators[index].estimate);
  if (!isPast(probability, std::min(terms.threshold, 1 - terms.threshold))) return std::nullopt;
  return NewsMove{index, terms.threshold};
}

std::optional<Fill> priceFill(const Market& market, const Order& order, const View& view) {
  const std::optional<Move> move = triggeredMove(order.terms, *market.listing, view);
  if (!move) return std::nullopt;
  try {
    return Fill{order.id, *move, priceBet(market, {.move = *move, .budget = order.unspent()})};
  } catch (const Refusal&) {
    // The move is not allowed from here, but may be after the next change.
    return std::nullopt;
  }
}

bool exhausts(const Fill& fill, Money unspent) {
  return fill.price.reach < 1 || fill.price.cost == unspent;
}

void endOrder(const Desk& desk, const Order& order, OrderStatus status) {
  desk.post(
      desk.books.markets.at(order.market),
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

std::vector<Fill> priceFills(Market& market) {
  std::vector<Fill> fills;
  if (market.orders.empty()) return fills;
  const bool watchesPrices = std::ranges::any_of(
      market.orders, [](const Order& order) { return order.terms.question != 0; });
  const Detail detail = watchesPrices ? Detail::prices : Detail::latent;
  View view = market.state->view(detail);
  for (auto order = market.orders.begin(); order != market.orders.end();) {
    const bool hasFilled = std::ranges::find(fills, order->id, &Fill::order) != fills.end();
    std::optional<Fill> fill = hasFilled ? std::nullopt : priceFill(market, *order, view);
    if (!fill) {
      ++order;
      continue;
    }
    if (exhausts(*fill, order->unspent())) {
      market.orders.erase(order);
    } else {
      order->spent += fill->price.cost;
    }
    market.state = fill->price.after;
    ++market.version;
    fills.push_back(std::move(*fill));
    view = market.state->view(detail);
    order = market.orders.begin();
  }
  return fills;
}

bool isCurrent(const Desk& desk, const Fill& fill) {
  const Order& order = desk.books.orders.at(fill.order);
  return order.status == OrderStatus::open &&
         desk.market(order.market).version == fill.price.version;
}

void carryOut(const Desk& desk, const Fill& fill) {
  const Order& order = desk.books.orders.at(fill.order);
  const Market& market = desk.market(order.market);
  const Desk owner{desk.books, desk.rules, desk.now, order.account};
  const bool isLast = exhausts(fill, order.unspent());
  Event event = tradeEvent(owner, market, &fill.move, fill.price);
  // The stake comes out of the order's reserve.
  event.amount = Money();
  std::get<Traded>(event.fact).order = order.id;
  owner.post(market, std::move(event));
  if (isLast) endOrder(owner, order, OrderStatus::spent);
}

void expire(const Desk& desk, const Order& order) { endOrder(desk, order, OrderStatus::expired); }

void endOrdersThatCannotFill(const Desk& desk, const Market& market) {
  for (const Order& order : std::vector(market.orders)) {
    const std::optional<std::size_t> index = market.listing->indexOf(order.terms.question);
    if (market.phase != Phase::open || (index && !market.state->roster()[*index].isOpen())) {
      endOrder(desk, order, OrderStatus::closed);
    }
  }
}

void endOrdersOf(const Desk& desk, const Market& market, Id account) {
  for (const Order& order : std::vector(market.orders)) {
    if (order.account == account) endOrder(desk, order, OrderStatus::closed);
  }
}

Id carryOut(const Desk& desk, const PlaceOrder& command) {
  desk.requireAccount();
  const Market& market = desk.market(command.market);
  const OrderTerms& terms = command.terms;
  requireTrading(market);
  checkTrigger(market, terms);
  checkDeadline("expiresAt", terms.expiresAt, desk.now);
  if (terms.budget <= Money()) refuseField("budget", "must be above 0");
  if (market.orders.size() >= kOrdersPerMarketMax ||
      std::cmp_greater_equal(std::ranges::count(market.orders, desk.actor, &Order::account),
                             kOrdersPerHoldingMax)) {
    throw Refusal(Fault::conflict, "limitReached",
                  fmt::format("a market can have {} open orders, and {} from one account",
                              kOrdersPerMarketMax, kOrdersPerHoldingMax));
  }
  requireCover(desk, market, terms.budget, "the budget");
  return desk.post(market,
                   {.account = desk.actor, .amount = -terms.budget, .fact = OrderPlaced{terms}});
}

Id carryOut(const Desk& desk, const CancelOrder& command) {
  const Order& order = desk.order(command.order);
  desk.requireOwner(order.account, "its owner", "cancel an order");
  if (order.status != OrderStatus::open) {
    throw Refusal(Fault::conflict, "orderEnded", "the order has ended already");
  }
  endOrder(desk, order, OrderStatus::cancelled);
  return order.id;
}

}  // namespace lavex
