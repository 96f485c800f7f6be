#include <doctest/doctest.h>

#include "engine/exchange/payouts.h"
#include "storage/database.h"
#include "storage/store.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// A holder whose late netting of one credit is worked out, and not yet with the writer.
struct NettedHolder {
  NettedHolder() {
    exchange.bet(holder, market->id, PriceMove{0, 0.8});
    exchange.sell(holder, market->id, 0.5);
    netting = {market->id,
               market->finalVersion,
               {holder, exchange.holding(market->id, holder).lastNetting, credits(1)}};
  }

  // What the holder would get if it came this often. Nothing is committed.
  Money paidAfter(int times) {
    Database database(path, Database::Role::visitor);
    Store store([&] { return database.connect(); }, database.states());
    store.begin();
    const Desk desk{store.books(), exchange.service().rules(), exchange.clock().now()};
    const Money before = desk.balance(holder, kCredits);
    for (; times > 0; --times) carryOut(desk, netting);
    const Money paid = desk.balance(holder, kCredits) - before;
    store.abandon();
    return paid;
  }

  std::string path = newFile();
  Exchange exchange{path};
  Id holder = exchange.signUp();
  MarketPtr market = exchange.open(holder);
  LateNetting netting;
};

TEST_CASE_FIXTURE(NettedHolder, "a late netting is paid once, however often it comes") {
  CHECK(paidAfter(2) == credits(1));
}

TEST_CASE_FIXTURE(NettedHolder, "a late netting stands after a bet, which brings its own stake") {
  exchange.bet(holder, market->id, PriceMove{1, 0.3});
  CHECK(paidAfter(1) == credits(1));
}

TEST_CASE_FIXTURE(NettedHolder, "a late netting is dropped after another sale") {
  exchange.sell(holder, market->id, 0.5);
  CHECK(paidAfter(1) == Money());
}

TEST_CASE_FIXTURE(NettedHolder, "a late netting is dropped once a settlement has begun") {
  exchange.clock().payingTasksLeft = 0;
  for (std::size_t index = 0; index < market->state->size(); ++index) {
    exchange.call(holder, ResolveQuestion{questionOf(market, index), kNoAnswer});
    exchange.call(kOperator, FinalizeQuestion{questionOf(market, index)});
  }
  REQUIRE(exchange.market(market->id)->phase == Phase::settling);
  CHECK(paidAfter(1) == Money());
}

}  // namespace
}  // namespace lavex::test
