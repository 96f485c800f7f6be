#include "engine/exchange/fills.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/core/refusal.h"

namespace lavex {
namespace {

// In sd of the latent, or as a share of the nearer of 0 and 1. A fill lands on its threshold only
// to rounding, which must not trigger it again.
constexpr double kTriggerTolerance = 1e-6;

// What the orders watch in one state, each read once.
class WatchedValues {
 public:
  WatchedValues(const State& state, const Listing& listing) : state_(&state), listing_(&listing) {}

  const View& view() {
    if (!view_) view_ = state_->view(Detail::latent);
    return *view_;
  }
  double of(const OrderTerms& terms) {
    if (terms.question == 0) return view().latents.front().mean;
    const auto [place, isNew] = prices_.try_emplace(terms.question);
    if (isNew) place->second = state_->prices(listing_->indexOf(terms.question).value())[kYes];
    return place->second;
  }
  bool isPast(const OrderTerms& terms, double threshold) {
    const double scale =
        terms.question == 0 ? view().latents.front().sd : std::min(threshold, 1 - threshold);
    return (terms.whenAbove ? 1 : -1) * (of(terms) - threshold) > kTriggerTolerance * scale;
  }

 private:
  const State* state_;
  const Listing* listing_;
  std::optional<View> view_;
  std::map<Id, double> prices_;
};

class FillPricing {
 public:
  FillPricing(Market& market, const State* before)
      : market_(market), now_(*market.state, *market.listing) {
    if (before != nullptr && market.orders.size() > 1) before_.emplace(*before, *market.listing);
  }

  std::vector<Fill> run() {
    for (std::size_t place = 0; place < market_.orders.size();) {
      const Order order = market_.orders[place];
      place = tradeFor(order) ? 0 : place + 1;
    }
    return std::move(fills_);
  }

 private:
  // The older order on the other side of the same price that offers this one the most, if any
  // offers enough.
  const Order* counterTo(const Order& order) const {
    const Order* best = nullptr;
    const double side = order.terms.whenAbove ? 1 : -1;
    for (const Order& other : market_.orders) {
      if (other.id == order.id || order.terms.question == 0) break;
      if (other.terms.question != order.terms.question ||
          other.terms.whenAbove == order.terms.whenAbove) {
        continue;
      }
      const double gain = side * (other.terms.threshold - (best ? *best : order).terms.threshold);
      if (best != nullptr ? gain > 0 : gain >= 0) best = &other;
    }
    return best;
  }

  // Whether the order traded.
  bool tradeFor(const Order& order) {
    if (const Order* counter = counterTo(order)) {
      const Order resting = *counter;
      // The market maker goes first for as long as it offers more.
      if (!fillTo(order, resting.terms.threshold)) match(order, resting);
      return true;
    }
    if (filled_.contains(order.id) || !now_.isPast(order.terms, order.terms.threshold))
      return false;
    filled_.insert(order.id);
    if (!before_) return fillTo(order, shortOfNewerOrders(order));
    const bool wasPast = before_->isPast(order.terms, order.terms.threshold);
    return fillTo(order, wasPast ? before_->of(order.terms) : order.terms.threshold);
  }

  // How far an order may go when no trade has moved the market. One that has filled before stops
  // short of setting off a newer one that has too. Otherwise anyone could spend both their budgets
  // by placing and cancelling orders.
  double shortOfNewerOrders(const Order& order) {
    constexpr int kHalvings = 10;
    std::vector<OrderTerms> resting;
    for (const Order& other : market_.orders) {
      const bool bothHaveFilled = order.spent > Money() && other.spent > Money();
      if (other.id > order.id && bothHaveFilled && !now_.isPast(other.terms, other.terms.threshold))
        resting.push_back(other.terms);
    }
    const auto setsOneOff = [&](double threshold) {
      const std::optional<Price> price = priceTo(order, threshold);
      if (!price) return false;
      WatchedValues after(*price->after, *market_.listing);
      return std::ranges::any_of(
          resting, [&](const OrderTerms& terms) { return after.isPast(terms, terms.threshold); });
    };
    double near = now_.of(order.terms);
    double far = order.terms.threshold;
    if (resting.empty() || !setsOneOff(far)) return far;
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double middle = (near + far) / 2;
      (setsOneOff(middle) ? far : near) = middle;
    }
    return near;
  }

  Move moveTo(const OrderTerms& terms, double threshold) {
    if (terms.question == 0) return LatentMove{threshold, now_.view().latents.front().sd};
    return NewsMove{market_.listing->indexOf(terms.question).value(), threshold};
  }

  // Nothing if the move is not allowed from here, though it may be after the next change.
  std::optional<Price> priceTo(const Order& order, double threshold) {
    if (order.terms.question == 0 && !now_.view().draggable) return std::nullopt;
    try {
      return priceFill(market_, moveTo(order.terms, threshold), order.unspent());
    } catch (const Refusal&) {
      return std::nullopt;
    }
  }

  bool fillTo(const Order& order, double threshold) {
    const OrderTerms& terms = order.terms;
    if (!now_.isPast(terms, threshold) || !tried_.emplace(order.id, threshold).second) return false;
    std::optional<Price> price = priceTo(order, threshold);
    if (!price || price->cost == Money()) return false;
    const bool ranOut = price->reach < 1 && price->shortfall == Shortfall::none;
    const bool exhausts = ranOut || price->cost == order.unspent();
    add({order.id, moveTo(terms, threshold), std::move(*price), exhausts});
    return true;
  }

  // At the price of the order that was there first, until one of the two is spent.
  void match(const Order& incoming, const Order& resting) {
    const double price = resting.terms.threshold;
    const Order& yes = incoming.terms.whenAbove ? resting : incoming;
    const Order& no = incoming.terms.whenAbove ? incoming : resting;
    const double yesAffords = yes.unspent().credits() / price;
    const double noAffords = no.unspent().credits() / (1 - price);
    const Money sets =
        std::min(Money::roundedDown(std::min(yesAffords, noAffords)), yes.unspent() + no.unspent());
    const Money yesCost =
        std::clamp(Money::roundedUp(sets.credits() * price), sets - no.unspent(), yes.unspent());
    const std::size_t i = market_.listing->indexOf(yes.terms.question).value();
    const auto buy = [&](const Order& order, const Order& other, Category answer, Money cost,
                         bool isSpent) {
      Shares shares{static_cast<std::uint32_t>(i), {0, 0}};
      shares.micros[answer] = sets.micros();
      add({order.id, NewsMove{i, price}, priceMatch(market_, std::move(shares), cost),
           isSpent || cost == order.unspent(), other.id});
    };
    buy(yes, no, kYes, yesCost, yesAffords <= noAffords);
    buy(no, yes, kNo, sets - yesCost, noAffords <= yesAffords);
  }

  void add(Fill fill) {
    const auto order = std::ranges::find(market_.orders, fill.order, &Order::id);
    if (fill.exhausts) {
      market_.orders.erase(order);
    } else {
      order->spent += fill.price.cost;
    }
    moveOn(market_, fill.price);
    now_ = WatchedValues(*market_.state, *market_.listing);
    fills_.push_back(std::move(fill));
  }

  Market& market_;
  WatchedValues now_;
  std::optional<WatchedValues> before_;
  // The orders that have had their turn with the market maker, and each order and threshold tried.
  std::set<Id> filled_;
  std::set<std::pair<Id, double>> tried_;
  std::vector<Fill> fills_;
};

}  // namespace

std::vector<Fill> priceFills(Market& market, const State* before) {
  if (market.orders.empty()) return {};
  return FillPricing(market, before).run();
}

}  // namespace lavex
