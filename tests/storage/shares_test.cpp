#include <doctest/doctest.h>

#include <cmath>

#include "tests/storage/exchange.h"

// Expected amounts are those of an ordinary LMSR market, worked by hand.
namespace lavex::test {
namespace {

BuyMove buying(std::size_t question, Category answer, double amount) {
  return {question, answer, answer, credits(amount)};
}

TEST_CASE("shares are sold question by question, and paid as soon as their answer is final") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> people = exchange.signUp(3);
    const auto [creator, early, late] = std::tuple(people[0], people[1], people[2]);
    const MarketPtr market = exchange.open(creator, unlinkedMarket(3));
    exchange.bet(early, market->id, NewsMove{0, 0.8});
    exchange.bet(early, market->id, buying(1, kNo, 5));
    exchange.bet(late, market->id, NewsMove{0, 0.9});
    exchange.restart();

    // Its 10 log 4 shares take the odds from 9 to 9 / 4.
    const Price sale = exchange.call(early, Sell{.market = market->id, .indicator = 0}).price;
    CHECK(isAbout(-sale.cost, 10 * std::log(10 / 3.25)));
    CHECK(exchange.refusal(early, Sell{.market = market->id, .indicator = 0}) == "noPosition");
    const Money before = exchange.balance(early);
    exchange.finalize(questionOf(market, 1), kNoAnswer);
    eventually([&] { return exchange.balance(early) > before; });
    CHECK(isAbout(exchange.balance(early) - before, 10 * std::log(2 * std::exp(0.5) - 1)));
    CHECK(exchange.holding(market->id, early).shares.empty());
    CHECK(exchange.market(market->id)->phase == Phase::open);
    exchange.checkAudit();
  });
}

TEST_CASE("buying the other side turns complete sets into credits, which help to pay for it") {
  Exchange exchange(newFile(), credits(10));
  const Id trader = exchange.signUp();
  const Id id = exchange.open(exchange.signUp(), plainMarket(1))->id;
  exchange.bet(trader, id, NewsMove{0, 0.8});
  // It costs 10 log 2, which is more than is left. But it makes 10 log(8 / 3) sets.
  exchange.bet(trader, id, NewsMove{0, 0.6});
  CHECK(isAbout(exchange.balance(trader), 10 - 10 * std::log(0.5 / 0.4)));
  const Shares held = exchange.holding(id, trader).shares.at(0).shares;
  CHECK(held.micros[kNo] == 0);
  CHECK(isAbout(held.most(), 10 * std::log(1.5)));
  exchange.checkAudit();
}

TEST_CASE("a drag sells exactly, however many trades in shares have followed it") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const std::vector<Id> pair = exchange.signUp(2);
    const Id id = exchange.open(pair[1])->id;
    exchange.bet(pair[0], id, LatentMove{0.5, 1});
    for (std::size_t bet = 0; bet < 70; ++bet) {
      exchange.bet(pair[bet % 2], id, buying(bet % 3, bet % 5 == 0 ? kNo : kYes, 0.3));
    }
    exchange.restart();
    CHECK(exchange.call(pair[0], Sell{.market = id, .keepsShares = true}).price.reach == 1);
    const Money legsPaidIn = exchange.holding(id, pair[0]).legsPaidIn;
    // Others bought the way that it had moved.
    CHECK(legsPaidIn < Money());
    exchange.settle(id, kNoAnswer);
    CHECK(isAbout(exchange.holding(id, pair[0]).legsPaidIn, legsPaidIn.credits()));
    exchange.checkAudit();
  });
}

TEST_CASE("a cancellation returns everyone's net payments, losses included, if nobody has gained") {
  Exchange exchange(newFile());
  const std::vector<Id> people = exchange.signUp(3);
  const MarketPtr market = exchange.open(people[0]);
  exchange.bet(people[1], market->id, NewsMove{0, 0.8});
  exchange.bet(people[2], market->id, NewsMove{0, 0.3});
  exchange.bet(people[2], market->id, LatentMove{1, 1});
  exchange.sell(people[1], market->id, 0.5);
  exchange.call(people[0], ResolveQuestion{questionOf(market, 0), kYesAnswer});
  exchange.call(kOperator, CancelMarket{market->id});
  exchange.awaitSettlement(market->id);
  for (const Id account : people) CHECK(exchange.balance(account) == credits(1000));
  exchange.checkAudit();
}

TEST_CASE("once someone has taken a profit, a cancellation settles at the mean price") {
  Exchange exchange(newFile());
  const std::vector<Id> people = exchange.signUp(3);
  const auto [creator, early, late] = std::tuple(people[0], people[1], people[2]);
  const Id id = exchange.open(creator, plainMarket(1))->id;
  exchange.bet(early, id, NewsMove{0, 0.6});
  exchange.bet(late, id, NewsMove{0, 0.9});
  exchange.sell(early, id);
  const Money taken = exchange.balance(early);
  CHECK(taken > credits(1000));
  exchange.clock().time += 1000;
  exchange.call(kOperator, CancelMarket{id});
  exchange.awaitSettlement(id);
  CHECK(exchange.balance(early) == taken);
  // The odds stood at 6 all the time, and 6 / 7 is 857 thousandths.
  CHECK(isAbout(exchange.balance(late), 1000 - 10 * std::log(4) + 0.857 * 10 * std::log(6)));
  exchange.checkAudit();
}

TEST_CASE("a creator corrects an answer once, and after that it takes an admin") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id question = questionOf(exchange.open(creator), 0);
  exchange.call(creator, ResolveQuestion{question, kYesAnswer});
  exchange.call(creator, WithdrawResolution{question});
  exchange.call(creator, ResolveQuestion{question, kNoAnswer});
  exchange.restart();
  CHECK(exchange.refusal(creator, ResolveQuestion{question, kYesAnswer}) == "forbidden");
  CHECK(exchange.refusal(creator, WithdrawResolution{question}) == "forbidden");
  CHECK(exchange.refusal(kOperator, ResolveQuestion{question, kYesAnswer}) == "none");
  exchange.checkAudit();
}

}  // namespace
}  // namespace lavex::test
