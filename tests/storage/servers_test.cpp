#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <thread>

#include "engine/position/quote.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// One server on SQLite, or three on PostgreSQL.
struct Cluster {
  Cluster(const std::string& location, Money grant) {
    for (int i = 0; i < (location.starts_with("postgres") ? 3 : 1); ++i)
      all.push_back(&owned.emplace_back(location, grant));
  }

  std::deque<Exchange> owned;
  std::vector<Exchange*> all;
};

class FeedRecord {
 public:
  explicit FeedRecord(Service& service) {
    seen_->last = service
                      .subscribe([seen = seen_](const EventBatch& batch) {
                        for (const Event& event : *batch)
                          seen->isWhole = ++seen->last == event.seq.value() &&
                                          (event.version == 0 || event.after) && seen->isWhole;
                      })
                      .value();
  }

  void checkReaches(Seq last) const {
    eventually([&] { return seen_->last >= last.value(); });
    CHECK(seen_->isWhole);
  }

 private:
  struct Seen {
    std::atomic<std::int64_t> last = 0;
    std::atomic<bool> isWhole = true;
  };
  std::shared_ptr<Seen> seen_ = std::make_shared<Seen>();
};

TEST_CASE("ten bets at once, sixty times, equal their replay one by one") {
  onBothDatabases([](const std::string& location) {
    const Cluster servers(location, credits(100'000));
    Exchange& first = *servers.all.front();
    std::vector<FeedRecord> feeds;
    feeds.reserve(servers.all.size());
    for (Exchange* server : servers.all) feeds.emplace_back(server->service());
    const std::vector<Id> accounts = first.signUp(4);
    const MarketPtr market = first.open(accounts[0]);
    std::vector<std::pair<Move, Receipt>> fills(600);
    for (int round = 0; round < 60; ++round) {
      std::vector<Request> bets;
      for (int bet = 0; bet < 10; ++bet) {
        const double wave = std::sin(10 * round + bet);
        const Move move = bet % 3 == 0 ? Move(NewsMove{0, 0.5 + 0.3 * wave}) : LatentMove{wave, 1};
        bets.push_back({accounts[bet % 4], PlaceBet{market->id, move}});
      }
      const auto results = atOnce(servers.all, bets);
      for (std::size_t i = 0; i < bets.size(); ++i) {
        fills.at(results[i].get().market->version.value() - 2) = {
            std::get<PlaceBet>(bets[i].command).move, results[i].value};
      }
    }
    StatePtr state = market->state;
    for (const auto& [move, receipt] : fills) {
      const Quote quote = quoteBet(state, market->liquidity, move);
      // Under tilts a quote's last bits depend on what is cached. A stored step's never do.
      REQUIRE(std::abs((quote.stake - receipt.price.cost).micros()) <= 1);
      state = state->apply(receipt.price.step);
      REQUIRE(state->prices(1)[kYes] ==
              doctest::Approx(quote.after->prices(1)[kYes]).epsilon(1e-7));
    }
    for (Exchange* server : servers.all)
      CHECK(server->market(market->id)->state->pack() == state->pack());
    for (const FeedRecord& feed : feeds) feed.checkReaches(fills.back().second.events.back().seq);
    first.checkAudit();
  });
}

TEST_CASE("of two stakes of 60 at once from 100 credits, one succeeds") {
  onBothDatabases([](const std::string& location) {
    const Cluster servers(location, credits(100));
    Exchange& first = *servers.all.front();
    const Id left = first.open(first.signUp(), plainMarket(1, 100))->id;
    const Id right = first.open(first.signUp(), plainMarket(1, 100))->id;
    for (const Id account : first.signUp(20)) {
      const auto betOn = [&](Id market) {
        const double far = priceOf(*first.market(market), 0) < 0.5 ? 0.999 : 0.001;
        return Request{account,
                       PlaceBet{.market = market, .move = NewsMove{0, far}, .budget = credits(60)}};
      };
      const auto results = atOnce(servers.all, {betOn(left), betOn(right)});
      CHECK(std::ranges::count(results, "none", codeOf) == 1);
      CHECK(std::ranges::count(results, "insufficientFunds", codeOf) == 1);
    }
    first.checkAudit();
  });
}

TEST_CASE("an account that cannot pay does not make the bets behind it start over each time") {
  Exchange exchange(newFile(), credits(100));
  const std::vector<Id> pair = exchange.signUp(2);
  const Id id = exchange.open(exchange.signUp())->id;
  std::vector<Request> bets;
  for (int round = 0; round < 200; ++round) {
    bets.push_back({pair[0], PlaceBet{id, PriceMove{0, 0.999999}}});
    bets.push_back({pair[1], PlaceBet{id, LatentMove{round % 2 == 0 ? 0.01 : 0, 1}}});
  }
  CHECK(std::ranges::count(atOnce({&exchange}, bets), "none", codeOf) == 200);
  // Starting over after each would price 30,000.
  CHECK(exchange.service().stats().repricings < 1000);
}

TEST_CASE("a slow bet and a slow settlement stall no other market") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id trader = exchange.signUp();
    const Id slow = exchange.open(trader)->id;
    const Id settling = exchange.open(trader)->id;
    const Id other = exchange.open(trader)->id;
    std::promise<void> end;
    const std::shared_future<void> isOver = end.get_future();
    for (const Pool pool : {Pool::pricing, Pool::paying}) exchange.clock().stallNext(pool, isOver);
    exchange.service().execute({trader, PlaceBet{slow, LatentMove{1, 1}}},
                               [](const Result<Receipt>&) {});
    exchange.call(kOperator, CancelMarket{settling});

    exchange.bet(trader, other, LatentMove{1, 1});
    exchange.sell(trader, other);
    exchange.settle(other, kYesAnswer);
    CHECK(exchange.market(slow)->trades == 0);
    CHECK(exchange.market(settling)->phase == Phase::settling);
    end.set_value();
    eventually([&] { return exchange.market(slow)->trades == 1; });
    eventually([&] { return exchange.market(settling)->phase == Phase::settled; });
  });
}

TEST_CASE("a crash of PostgreSQL under three servers loses nothing, and retries happen once") {
  const Cluster servers(postgres().newDatabase(), credits(100'000));
  Exchange& first = *servers.all.front();
  const FeedRecord feed(servers.all.back()->service());
  const std::vector<Id> accounts = first.signUp(6);
  const Id id = first.open(accounts[0])->id;
  std::atomic<bool> isOver = false;
  std::atomic<std::int64_t> acknowledged = 0;
  std::atomic<int> retries = 0;
  std::vector<std::jthread> traders;
  traders.reserve(accounts.size());
  for (const Id account : accounts) {
    traders.emplace_back([&, account] {
      for (int bet = 0; !isOver; ++bet, ++acknowledged) {
        const PlaceBet command{id, LatentMove{0.1 * std::sin(bet + account.value()), 1}};
        while (servers.all[(account.value() + retries) % 3]->refusal(
                   account, command, {std::to_string(bet), "f"}) != "none") {
          ++retries;
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
      }
    });
  }
  eventually([&] { return acknowledged > 50; });
  postgres().crashAndRestart();
  eventually([&, before = acknowledged.load()] { return acknowledged > before + 50; });
  isOver = true;
  traders.clear();
  CHECK(retries > 0);
  const MarketPtr market = first.market(id);
  CHECK(market->trades == acknowledged);
  feed.checkReaches(market->lastEvent);
  first.checkAudit();
}

TEST_CASE("another server finishes the payouts of one that is gone") {
  const std::string location = postgres().newDatabase();
  Exchange survivor(location);
  MarketPtr market;
  {
    Exchange doomed(location);
    const Id creator = doomed.signUp();
    market = doomed.open(creator, plainMarket(1));
    doomed.bet(creator, market->id, NewsMove{0, 0.7});
    doomed.clock().payingTasksLeft = 0;
    doomed.call(kOperator, CancelMarket{market->id});
  }
  eventually([&] {
    survivor.clock().time += 1000;
    return survivor.market(market->id)->phase == Phase::settled;
  });
  CHECK(survivor.balance(market->listing->creator) == credits(1000));
}

}  // namespace
}  // namespace lavex::test
