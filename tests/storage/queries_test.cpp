#include "storage/queries.h"

#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "engine/core/refusal.h"
#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

template <typename Read>
auto allPages(Exchange& exchange, const Read& read) {
  auto all = exchange.read([&](Queries& queries) { return read(queries, PageRequest{0, 7}); });
  while (all.next != 0) {
    const auto page =
        exchange.read([&](Queries& queries) { return read(queries, PageRequest{all.next, 7}); });
    all.items.insert(all.items.end(), page.items.begin(), page.items.end());
    all.next = page.next;
  }
  return all.items;
}

TEST_CASE("after a restart, history gives every state bit for bit, and a ledger every entry") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const MarketPtr market = exchange.open(pair[0], plainMarket(5));
    const Id id = market->id;
    std::vector<Packed> states{market->state->pack()};
    for (int turn = 1; turn < 100; ++turn) {
      Command command = PlaceBet{id, LatentMove{std::sin(turn), 1}};
      if (turn % 3 == 0) command = PlaceBet{id, NewsMove{1, 0.5 + 0.3 * std::cos(turn)}};
      if (turn == 40) command = AddIndicator{id, plainMarket().indicators[0]};
      if (turn == 60) command = ResolveQuestion{questionOf(market, 0), kYesAnswer};
      exchange.call(pair[turn % 2], command);
      states.push_back(exchange.market(id)->state->pack());
    }
    exchange.restart();
    CHECK(exchange.market(id)->state->pack() == states.back());

    const auto own = allPages(
        exchange, [&](Queries& q, PageRequest page) { return q.trades(id, pair[1], page); });
    REQUIRE(own.size() == 50);
    for (const Moment& moment : own)
      CHECK(moment.before->pack() == states[moment.event.version.value() - 2]);
    const auto history =
        allPages(exchange, [&](Queries& q, PageRequest page) { return q.history(id, page); });
    REQUIRE(history.size() == states.size());
    for (std::size_t i = 0; i < states.size(); ++i) CHECK(history[i].after->pack() == states[i]);
    CHECK(allPages(exchange, [&](Queries& q, PageRequest page) {
            return q.trades(id, 0, page);
          }).size() == 97);
    CHECK(allPages(exchange, [&](Queries& q, PageRequest page) {
            return q.trades(0, pair[0], page);
          }).size() == 47);
    const auto sampled =
        exchange.read([&](Queries& q) { return q.sampledHistory(*q.market(id), 4); });
    REQUIRE(sampled.size() == 4);
    for (std::size_t i = 0; i < 4; ++i) CHECK(sampled[i].after->pack() == states[33 * i]);

    Money sum;
    const auto ledger = allPages(
        exchange, [&](Queries& q, PageRequest page) { return q.ledger(pair[0], kCredits, page); });
    for (const Event& entry : ledger) sum += entry.amount;
    CHECK(sum == exchange.balance(pair[0]));
    // A cursor from one ledger opens no other.
    CHECK_THROWS_AS(exchange.read([&](Queries& q) {
      return q.ledger(pair[1], kCredits, {ledger[3].seq.value()});
    }),
                    Refusal);
  });
}

TEST_CASE("each of 5,300 positions is on one page, while bets arrive") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> accounts = exchange.signUp(5400);
    const Id id = exchange.open(accounts[0])->id;
    const auto betOf = [&](std::size_t i) {
      return Request{accounts[i], PlaceBet{id, LatentMove{i % 2 == 0 ? 0.1 : 0, 1}}};
    };
    std::vector<Request> bets;
    for (std::size_t i = 0; i < accounts.size(); ++i) {
      if (i % 54 != 1) bets.push_back(betOf(i));
    }
    atOnce({&exchange}, bets);
    std::map<Id, int> seen;
    std::size_t arrivals = 0;
    for (PageRequest next{0, 250};; ++arrivals) {
      const Page<Holding> page = exchange.read([&](Queries& q) { return q.holdingsIn(id, next); });
      for (const Holding& holding : page.items) REQUIRE(++seen[holding.account] == 1);
      // From a newcomer, and from a holder.
      atOnce({&exchange}, {betOf(arrivals * 54 + 1), betOf(arrivals * 200)});
      next.cursor = page.next;
      if (page.next == 0) break;
    }
    REQUIRE(bets.size() == 5300);
    for (const Request& bet : bets) REQUIRE(seen.contains(bet.actor));
  });
}

TEST_CASE("search finds words in any case and order, and takes wildcards as text") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id creator = exchange.signUp();
    CreateMarket terms = plainMarket();
    const Id plain = exchange.open(creator, terms)->id;
    terms.text = {"ÉLECTION in Zürich", "Turnout\nabove 50%"};
    const MarketPtr swiss = exchange.open(creator, terms);
    exchange.call(creator, EditQuestion{questionOf(swiss, 0), "Will O'Neill win?"});
    exchange.bet(creator, plain, LatentMove{1, 1});
    const auto found = [&](const MarketFilter& filter) {
      std::vector<Id> ids;
      for (const MarketPtr& market :
           exchange.read([&](Queries& q) { return q.markets(filter, {}).items; }))
        ids.push_back(market->id);
      return ids;
    };
    for (const char* search : {"zurich élection", "50%", "%", "o'neill", " ABOVE  turnout "}) {
      CHECK(found({search}) == std::vector{swiss->id});
    }
    for (const char* search : {"_", "zurich geneva", "' OR 1=1 --", "!"})
      CHECK(found({search}).empty());
    CHECK(found({}) == std::vector{swiss->id, plain});
    CHECK(found({.creator = creator, .phase = Phase::open, .order = MarketOrder::volume}) ==
          std::vector{plain, swiss->id});
    CHECK(exchange.read([](Queries& q) { return q.questions({"NEILL"}, {}).items; }).size() == 1);
    CHECK(exchange.read([&](Queries& q) { return q.holdingsOf(creator, {}).items; }).size() == 2);
  });
}

}  // namespace
}  // namespace lavex::test
