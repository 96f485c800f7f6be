#include <doctest/doctest.h>

#include <cmath>

#include "tests/storage/exchange.h"

// Requests that are priced while earlier ones are still being committed.
namespace lavex::test {
namespace {

TEST_CASE("bets are priced on those that are still with the writer, and only once") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id trader = exchange.signUp();
    const Id id = exchange.open(trader, plainMarket(1, 10))->id;
    HeldWriter writer(exchange);
    writer.send(trader, PlaceBet{id, NewsMove{0, 0.8}});
    writer.send(trader, PlaceBet{id, NewsMove{0, 0.9}});
    const std::int64_t commits = exchange.service().stats().commits;
    const auto results = writer.release();
    CHECK(results[1].get().price.cost.credits() == doctest::Approx(10 * std::log(0.2 / 0.1)));
    CHECK(exchange.service().stats().commits == commits + 1);
    CHECK(exchange.service().stats().repricings == 0);
  });
}

TEST_CASE("a bet that was priced on a refused one is priced again, even at the same version") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location, credits(100));
    const Id creator = exchange.signUp();
    const Id trader = exchange.signUp();
    const MarketPtr market = exchange.open(creator, plainMarket(4));
    HeldWriter writer(exchange);
    writer.send(trader, PlaceBet{market->id, PriceMove{0, 0.999999}});
    // This takes the version that the refused bet would have had.
    writer.send(creator, CloseQuestion{questionOf(market, 3)});
    writer.send(trader, PlaceBet{market->id, PriceMove{1, 0.6}});
    writer.send(trader, PlaceBet{market->id, PriceMove{1, 0.7}});
    const auto results = writer.release();
    CHECK(codeOf(results[0]) == "insufficientFunds");
    CHECK(results[2].get().market->version == 3);
    const MarketPtr after = results[3].get().market;
    CHECK(priceOf(*after, 0) == doctest::Approx(0.5));
    CHECK(priceOf(*after, 1) == doctest::Approx(0.7));
    CHECK_FALSE(after->state->roster()[3].isOpen());
    exchange.checkAudit();
  });
}

TEST_CASE("a sale waits for its seller's bets that are still with the writer") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const Id id = exchange.open(pair[1], plainMarket(1, 10))->id;
    exchange.bet(pair[0], id, NewsMove{0, 0.6});
    HeldWriter writer(exchange);
    writer.send(pair[0], PlaceBet{id, NewsMove{0, 0.8}});
    writer.send(pair[1], PlaceBet{id, NewsMove{0, 0.9}});
    writer.send(pair[0], Sell{id});
    // The odds go back from 9 by the factor 4 that the seller gave them.
    CHECK(priceOf(*writer.release()[2].get().market, 0) == doctest::Approx(9.0 / 13));
    CHECK(exchange.service().stats().repricings == 0);
  });
}

TEST_CASE("a bet that was priced on a sale is priced again if the sale's cash is too low") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const MarketPtr market = exchange.open(pair[1], plainMarket(4));
    exchange.bet(pair[0], market->id, PriceMove{0, 0.6});
    HeldWriter writer(exchange);
    writer.send(pair[1], PlaceBet{market->id, PriceMove{1, 0.6}});
    writer.send(pair[0], Sell{market->id, 1, credits(500)});
    // This takes the version that the sale would have had.
    writer.send(pair[1], CloseQuestion{questionOf(market, 3)});
    writer.send(pair[1], PlaceBet{market->id, PriceMove{2, 0.6}});
    const auto results = writer.release();
    CHECK(codeOf(results[1]) == "cashTooLow");
    CHECK(priceOf(*results[3].get().market, 0) == doctest::Approx(0.6));
    exchange.checkAudit();
  });
}

TEST_CASE("a sale that was priced on a refused bet can be refused the second time") {
  Exchange exchange(newFile(), credits(100));
  const std::vector<Id> pair = exchange.signUp(2);
  const Id id = exchange.open(pair[1], plainMarket(4))->id;
  exchange.bet(pair[0], id, PriceMove{0, 0.6});
  HeldWriter writer(exchange);
  writer.send(pair[1], PlaceBet{id, PriceMove{1, 0.999999}});
  writer.send(pair[0], Sell{.market = id, .expectedVersion = 3});
  const auto results = writer.release();
  CHECK(codeOf(results[0]) == "insufficientFunds");
  CHECK(codeOf(results[1]) == "versionConflict");
}

TEST_CASE("a sale that others wait for pays what its dry run said") {
  Exchange exchange(newFile(), credits(10'000));
  const std::vector<Id> pair = exchange.signUp(2);
  // It is too wide to enumerate, so its netting is a search.
  const Id id = exchange.open(pair[1], plainMarket(30, 20))->id;
  for (int bet = 0; bet < 40; ++bet) {
    exchange.bet(pair[bet % 2], id, LatentMove{0.3 * std::sin(2.0 * bet), 1 + 0.1 * std::cos(bet)});
  }
  const Sell sale{id, 1, -credits(1000)};
  const Money quoted = exchange.preview(pair[0], sale).price.cost;

  std::promise<void> hasCompany;
  exchange.clock().stallNext(Pool::pricing, hasCompany.get_future().share());
  auto sold = send(exchange, {pair[0], sale});
  auto bet = send(exchange, {pair[1], PlaceBet{id, LatentMove{0.1, 1}}});
  hasCompany.set_value();
  bet.wait();
  CHECK(sold.get().get().price.cost == quoted);
}

}  // namespace
}  // namespace lavex::test
