#include <doctest/doctest.h>

#include "engine/exchange/highlights.h"
#include "tests/storage/exchange.h"

// Recent changes, and the notices of large ones, as time passes.
namespace lavex::test {
namespace {

constexpr std::int64_t kOneHourMs = 60LL * 60 * 1000;

// Lets time pass until the account has this many notifications, and returns the newest.
Event awaitNotification(Exchange& exchange, Id account, std::size_t count) {
  std::vector<Notification> told;
  eventually([&] {
    exchange.clock().time += 100;
    told =
        exchange.read([&](Queries& queries) { return queries.notifications(account, {}).items; });
    return told.size() >= count;
  });
  REQUIRE(told.size() == count);
  return told.front().event;
}

void checkMove(const Event& event, double before, double after) {
  const auto& moved = std::get<ForecastMoved>(event.fact);
  CHECK(std::get<double>(*moved.before) == doctest::Approx(before).epsilon(1e-4));
  CHECK(std::get<double>(*moved.after) == doctest::Approx(after).epsilon(1e-4));
}

TEST_CASE("a move is large from 15 points, either way") {
  Exchange exchange(newFile());
  const Id trader = exchange.signUp();
  const MarketPtr opened = exchange.open(trader, plainMarket(1));
  for (const auto& [price, isLarge] :
       {std::pair(0.64, false), {0.66, true}, {0.36, false}, {0.34, true}}) {
    exchange.bet(trader, opened->id, NewsMove{0, price});
    CHECK(largeMove(*exchange.market(opened->id), *opened->state).has_value() == isLarge);
  }
}

TEST_CASE("followers hear of a market at most once an hour, and then of what has changed since") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id trader = exchange.signUp();
    const Id follower = exchange.signUp();
    const Id market = exchange.open(trader, plainMarket(1))->id;
    exchange.call(follower, Follow{market});
    exchange.bet(trader, market, NewsMove{0, 0.6});
    exchange.bet(trader, market, NewsMove{0, 0.7});
    const Event first = awaitNotification(exchange, follower, 1);
    checkMove(first, 0.5, 0.7);

    exchange.restart();
    exchange.clock().time = first.at.value() + kOneHourMs - 20'000;
    exchange.bet(trader, market, NewsMove{0, 0.2});
    const Event second = awaitNotification(exchange, follower, 2);
    checkMove(second, 0.7, 0.2);
    CHECK(second.at - first.at >= kOneHourMs);
    CHECK(exchange.warnings().empty());
    exchange.checkAudit();
  });
}

TEST_CASE("a recent change is measured from a day ago, or from the opening") {
  Exchange exchange(newFile());
  const Id trader = exchange.signUp();
  const Id id = exchange.open(trader, plainMarket(1))->id;
  // The clock starts on the hour. Version v is made 5 * (v - 1) hours after the opening.
  const Time opening = exchange.clock().now();
  for (const double price : {0.6, 0.7, 0.4, 0.3}) {
    exchange.clock().time += 5 * kOneHourMs;
    exchange.bet(trader, id, NewsMove{0, price});
  }
  for (const auto& [hours, version] :
       {std::pair(20, 1), {28, 1}, {29, 2}, {38, 3}, {43, 4}, {44, 5}, {900, 5}}) {
    const Time now = opening + hours * kOneHourMs;
    CHECK(exchange.read([&](Queries& queries) {
      return queries.dayOldVersion(*queries.market(id), now);
    }) == version);
  }
}

}  // namespace
}  // namespace lavex::test
