#include <doctest/doctest.h>

#include <cmath>

#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

constexpr std::int64_t kDayMs = 24LL * 60 * 60 * 1000;

// Of YES, in thousandths.
int settlementPrice(Exchange& exchange, Id market, std::size_t question) {
  const auto price = [&] { return exchange.market(market)->state->roster()[question].price; };
  eventually([&] { return !price().value().empty(); });
  return price()->at(kYes);
}

TEST_CASE("N/A pays the time-weighted mean price of the last seven days of trading") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> people = exchange.signUp(3);
    const auto [creator, buyer, mover] = std::tuple(people[0], people[1], people[2]);
    const MarketPtr market = exchange.open(creator, plainMarket(1));
    exchange.clock().time += 20 * kDayMs;
    exchange.bet(mover, market->id, PriceMove{0, 0.2});
    exchange.clock().time += 10 * kDayMs;
    exchange.bet(buyer, market->id, NewsMove{0, 0.6});
    exchange.clock().time += 3 * kDayMs;
    exchange.bet(buyer, market->id, NewsMove{0, 0.9});
    exchange.clock().time += 2 * kDayMs;
    // A push at the last moment has no weight, and nor has the time after the close.
    exchange.bet(creator, market->id, NewsMove{0, 0.99});
    exchange.call(creator, CloseQuestion{questionOf(market, 0)});
    exchange.clock().time += 30 * kDayMs;
    exchange.settle(market->id, kNotApplicable);

    // (2 * 0.2 + 3 * 0.6 + 2 * 0.9) / 7
    CHECK(settlementPrice(exchange, market->id, 0) == 571);
    CHECK(isAbout(exchange.balance(buyer), 1000 - 10 * std::log(8) + 0.571 * 10 * std::log(36)));
    CHECK(isAbout(exchange.balance(mover),
                  1000 + 10 * (0.571 * std::log(0.2 / 0.5) + 0.429 * std::log(0.8 / 0.5))));
    exchange.checkAudit();
  });
}

TEST_CASE(
    "each market of a question has its own mean, over the time that it has had the question") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const MarketPtr first = exchange.open(creator, unlinkedMarket(2));
  const Id second = exchange.open(creator, unlinkedMarket(2))->id;
  exchange.clock().time += kDayMs;
  exchange.bet(creator, first->id, NewsMove{0, 0.9});
  exchange.call(creator, AddIndicator{second, IndicatorDraft{.question = questionOf(first, 0),
                                                             .forecast = {0.1, {0}}}});
  exchange.clock().time += 2 * kDayMs;
  exchange.bet(creator, second, NewsMove{5, 0.4});
  exchange.clock().time += kDayMs;
  exchange.finalize(questionOf(first, 0), kNotApplicable);
  // (0.5 + 3 * 0.9) / 4, and (2 * 0.1 + 0.4) / 3
  CHECK(settlementPrice(exchange, first->id, 0) == 800);
  CHECK(settlementPrice(exchange, second, 5) == 200);
  exchange.checkAudit();
}

TEST_CASE("a busy week is sampled, so a flurry of trades weighs no more than the time it takes") {
  Exchange exchange(newFile(), credits(10'000));
  const Id creator = exchange.signUp();
  const MarketPtr market = exchange.open(creator, plainMarket(1));
  exchange.clock().time += kDayMs;
  std::vector<Request> flurry;
  flurry.reserve(700);
  for (int bet = 0; bet < 700; ++bet) {
    flurry.push_back({creator, PlaceBet{market->id, NewsMove{0, bet % 2 == 0 ? 0.1 : 0.7}}});
  }
  atOnce({&exchange}, std::move(flurry));
  exchange.clock().time += 3 * kDayMs;
  exchange.settle(market->id, kNotApplicable);
  // (0.5 + 3 * 0.7) / 4
  CHECK(settlementPrice(exchange, market->id, 0) == 650);
}

TEST_CASE("a crash between a final N/A and its price pays the same, and once") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const MarketPtr market = exchange.open(pair[0], unlinkedMarket(2));
    exchange.clock().time += kDayMs;
    const Money cost = exchange.bet(pair[1], market->id, NewsMove{0, 0.8}).cost;
    exchange.clock().time += kDayMs;
    exchange.clock().payingTasksLeft = 0;
    exchange.finalize(questionOf(market, 0), kNotApplicable);
    CHECK(exchange.market(market->id)->state->roster()[0].price.value().empty());
    // The other question trades meanwhile.
    exchange.bet(pair[0], market->id, NewsMove{1, 0.7});
    CHECK(exchange.sell(pair[1], market->id).cost == Money());
    exchange.checkAudit();

    exchange.clock().time += 10 * kDayMs;
    exchange.restart();
    eventually([&] { return !exchange.market(market->id)->paidThrough; });
    exchange.restart();
    exchange.settle(market->id, kYesAnswer);
    CHECK(settlementPrice(exchange, market->id, 0) == 650);
    CHECK(isAbout(exchange.balance(pair[1]) + cost, 1000 + 0.65 * 10 * std::log(4)));
    exchange.checkAudit();
  });
}

TEST_CASE("a percentage pays shares and moves alike, with several in one market") {
  Exchange exchange(newFile());
  const std::vector<Id> people = exchange.signUp(3);
  const auto [creator, buyer, mover] = std::tuple(people[0], people[1], people[2]);
  const MarketPtr market = exchange.open(creator, unlinkedMarket(2));
  exchange.bet(mover, market->id, PriceMove{0, 0.8});
  exchange.bet(buyer, market->id, NewsMove{1, 0.8});
  const auto percent = [](SettlementPrice price) {
    return Resolution{Resolution::Kind::price, 0, std::move(price)};
  };
  CHECK(exchange.refusal(creator, ResolveQuestion{questionOf(market, 0), percent({700, 301})}) ==
        "invalidField");
  exchange.settle(market->id, percent({700, 300}));
  const double profit = 10 * (0.3 * std::log(0.8 / 0.5) + 0.7 * std::log(0.2 / 0.5));
  CHECK(isAbout(exchange.balance(mover), 1000 + profit));
  CHECK(isAbout(exchange.balance(buyer), 1000 + profit));
  exchange.checkAudit();
}

}  // namespace
}  // namespace lavex::test
