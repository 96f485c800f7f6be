#include <doctest/doctest.h>

#include <cmath>

#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

Order orderOf(Exchange& exchange, Id id) {
  return exchange.read([&](Queries& queries) { return queries.order(id); });
}

TEST_CASE("orders reserve their budgets, and fill oldest first after the bet that triggers them") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> owners = exchange.signUp(2);
    const Id trader = exchange.signUp();
    const MarketPtr market = exchange.open(trader, plainMarket(1));
    OrderTerms terms{questionOf(market, 0), true, 0.6, credits(1)};
    const Id small = exchange.call(owners[0], PlaceOrder{market->id, terms}).subject;
    terms.budget = credits(50);
    const Id large = exchange.call(owners[1], PlaceOrder{market->id, terms}).subject;
    CHECK(exchange.balance(owners[1]) == credits(950));
    exchange.restart();

    exchange.bet(trader, market->id, NewsMove{0, 0.9});
    const auto trades =
        exchange.read([&](Queries& q) { return q.trades(market->id, 0, {}).items; });
    REQUIRE(trades.size() == 3);
    CHECK(trades[1].event.as<Traded>()->order == small);
    CHECK(trades[0].event.as<Traded>()->order == large);
    CHECK(priceOf(*exchange.market(market->id), 0) == doctest::Approx(0.6));
    CHECK(orderOf(exchange, small).status == OrderStatus::spent);
    // LMSR charges 10 log(0.9 / 0.6) for the way back, of which the first order paid 1.
    const Money spent = orderOf(exchange, large).spent;
    CHECK(spent.credits() == doctest::Approx(10 * std::log(0.9 / 0.6) - 1).epsilon(1e-3));
    CHECK(exchange.holding(market->id, owners[1]).paidIn() == spent);

    exchange.call(owners[1], CancelOrder{large});
    CHECK(exchange.balance(owners[1]) == credits(1000) - spent);
    CHECK(exchange.refusal(owners[1], CancelOrder{large}) == "orderEnded");
    exchange.checkAudit();
  });
}

TEST_CASE("of two orders that pull the latent apart, a bet refills only the one it went against") {
  Exchange exchange(newFile());
  const std::vector<Id> accounts = exchange.signUp(3);
  const Id id = exchange.open(accounts[2])->id;
  exchange.call(accounts[0],
                PlaceOrder{id, {.whenAbove = true, .threshold = 0, .budget = credits(500)}});
  // It is triggered as it is placed, and so triggers the first.
  exchange.call(accounts[1], PlaceOrder{id, {.threshold = 0.5, .budget = credits(500)}});
  eventually([&] { return exchange.market(id)->trades == 2; });
  exchange.bet(accounts[2], id, LatentMove{1, 1});
  exchange.restart();
  const std::int64_t trades = exchange.market(id)->trades;
  const double mean = latentMean(*exchange.market(id));
  // It moves no latent, so neither order has anything to undo.
  exchange.bet(accounts[2], id, PriceMove{0, 0.4});
  CHECK(exchange.market(id)->trades == trades + 1);
  CHECK(latentMean(*exchange.market(id)) == doctest::Approx(mean));
}

TEST_CASE("placing and cancelling other orders refills neither of two that pull the latent apart") {
  Exchange exchange(newFile());
  const std::vector<Id> accounts = exchange.signUp(3);
  const Id id = exchange.open(accounts[2])->id;
  const auto place = [&](std::size_t owner, bool whenAbove, double threshold) {
    const OrderTerms terms{.whenAbove = whenAbove, .threshold = threshold, .budget = credits(400)};
    return exchange.call(accounts[owner], PlaceOrder{id, terms}).subject;
  };
  const Id older = place(0, true, 0);
  const Id newer = place(1, false, 0.5);
  eventually([&] { return exchange.market(id)->trades == 2; });
  // A bet waits behind any fills that are due, and this one moves no latent.
  const auto spentAfterFills = [&](double price) {
    exchange.bet(accounts[2], id, PriceMove{0, price});
    return orderOf(exchange, older).spent + orderOf(exchange, newer).spent;
  };
  const auto placeAndCancel = [&] { exchange.call(accounts[2], CancelOrder{place(2, true, 3)}); };
  placeAndCancel();
  const Money spent = spentAfterFills(0.4);
  for (int round = 1; round <= 5; ++round) {
    placeAndCancel();
    CHECK(spentAfterFills(0.4 + round / 100.0) == spent);
  }
}

TEST_CASE("orders on one price that cross trade with each other, at the older one's price") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> people = exchange.signUp(3);
    const auto [creator, bull, bear] = std::tuple(people[0], people[1], people[2]);
    const MarketPtr market = exchange.open(creator, plainMarket(1));
    const Id question = questionOf(market, 0);
    const Id yes =
        exchange.call(bull, PlaceOrder{market->id, {question, false, 0.4, credits(40)}}).subject;
    const Id no =
        exchange.call(bear, PlaceOrder{market->id, {question, true, 0.3, credits(32)}}).subject;
    eventually([&] { return orderOf(exchange, no).status == OrderStatus::spent; });

    // The market maker sells NO for less until it reaches 40%. The rest buys at 0.6 a share.
    const double matched = (32 - 10 * std::log(0.5 / 0.4)) / 0.6;
    CHECK(exchange.market(market->id)->trades == 3);
    CHECK(priceOf(*exchange.market(market->id), 0) == doctest::Approx(0.4));
    CHECK(isAbout(orderOf(exchange, yes).spent, 0.4 * matched));
    exchange.restart();
    exchange.bet(creator, market->id, NewsMove{0, 0.45});
    CHECK(exchange.market(market->id)->trades == 4);
    exchange.settle(market->id, kYesAnswer);
    CHECK(isAbout(exchange.balance(bull), 1000 + 0.6 * matched));
    CHECK(isAbout(exchange.balance(bear), 968));
    exchange.checkAudit();
  });
}

TEST_CASE("a match does not happen by half when one of its orders is cancelled at that moment") {
  Exchange exchange(newFile());
  const std::vector<Id> pair = exchange.signUp(2);
  const MarketPtr market = exchange.open(pair[0], plainMarket(1));
  OrderTerms terms{questionOf(market, 0), true, 0.5, credits(10)};
  const Id no = exchange.call(pair[0], PlaceOrder{market->id, terms}).subject;
  eventually([&] { return exchange.clock().pricingTasks == 0; });
  std::promise<void> mayPrice;
  exchange.clock().stallNext(Pool::pricing, mayPrice.get_future().share());
  terms.whenAbove = false;
  exchange.call(pair[1], PlaceOrder{market->id, terms});
  HeldWriter writer(exchange);
  auto cancelled = send(exchange, {pair[0], CancelOrder{no}});
  mayPrice.set_value();
  eventually([&] { return exchange.clock().pricingTasks == 0; });
  writer.release();
  CHECK(codeOf(cancelled.get()) == "none");
  exchange.restart();
  CHECK(exchange.market(market->id)->trades == 0);
  exchange.checkAudit();
}

TEST_CASE("a resolution can trigger an order") {
  Exchange exchange(newFile());
  const Id owner = exchange.signUp();
  const MarketPtr market = exchange.open(owner, plainMarket(4));
  exchange.call(owner, PlaceOrder{market->id, {.threshold = -0.1, .budget = credits(100)}});
  exchange.call(owner, ResolveQuestion{questionOf(market, 0), kNoAnswer});
  eventually([&] { return exchange.market(market->id)->trades == 1; });
  CHECK(latentMean(*exchange.market(market->id)) == doctest::Approx(-0.1));
}

TEST_CASE("an order's budget comes back when it expires or its question closes") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id owner = exchange.signUp();
  const MarketPtr market = exchange.open(creator);
  const Time expiry = exchange.clock().now() + 500;
  CHECK(exchange.refusal(owner, PlaceOrder{market->id, {.budget = credits(1001)}}) ==
        "insufficientFunds");
  const Id dated =
      exchange.call(owner, PlaceOrder{market->id, {0, true, 0.1, credits(10), expiry}}).subject;
  const Id watching =
      exchange.call(owner, PlaceOrder{market->id, {questionOf(market, 1), false, 0.1, credits(20)}})
          .subject;
  exchange.clock().time = expiry.value();
  exchange.bet(creator, market->id, LatentMove{1, 1});
  exchange.call(creator, CloseQuestion{questionOf(market, 1)});
  CHECK(orderOf(exchange, dated).status == OrderStatus::expired);
  CHECK(orderOf(exchange, watching).status == OrderStatus::closed);
  CHECK(exchange.balance(owner) == credits(1000));
}

}  // namespace
}  // namespace lavex::test
