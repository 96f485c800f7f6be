#include <doctest/doctest.h>

#include <cmath>

#include "tests/storage/exchange.h"

namespace lavex::test {
namespace {

// Stakes round up and payouts down, each after a margin.
constexpr Money kRounding = Money::fromMicros(4);

bool isRoundingBelow(Money amount, Money exact) {
  return amount <= exact && amount >= exact - kRounding;
}

TEST_CASE("a lone question pays what LMSR pays, and its creator gets the rest") {
  onBothDatabases([](const std::string& location) {
    Exchange exchange(location);
    const Id creator = exchange.signUp();
    const Id trader = exchange.signUp();
    const MarketPtr market = exchange.open(creator, plainMarket(1, 10));
    CHECK(market->pot.credits() == doctest::Approx(10 * std::log(2)));
    CHECK(exchange.bet(trader, market->id, NewsMove{0, 0.8}).cost.credits() ==
          doctest::Approx(10 * std::log(0.5 / 0.2)));
    exchange.settle(market->id, kYesAnswer);
    CHECK(isRoundingBelow(exchange.balance(trader),
                          Money::roundedUp(1000 + 10 * std::log(0.8 / 0.5))));
    CHECK(exchange.balance(trader) + exchange.balance(creator) == credits(2000));
    CHECK(exchange.refusal(trader, Sell{market->id}) == "marketClosed");
    exchange.checkAudit();
  });
}

TEST_CASE("a dry run changes nothing, and the bet then agrees with it") {
  Exchange exchange(newFile());
  const Id trader = exchange.signUp();
  const MarketPtr market = exchange.open(trader);
  const PlaceBet bet{market->id, NewsMove{1, 0.95}};
  const Price quote = exchange.preview(trader, bet).price;
  CHECK(exchange.market(market->id)->version == 1);
  const Receipt fill = exchange.call(trader, bet);
  CHECK(fill.price.cost == quote.cost);
  CHECK(fill.market->state->pack() == quote.after->pack());
  // A millionth of a share moves this price by 5e-9.
  CHECK(priceOf(*fill.market, 1) == doctest::Approx(0.95).epsilon(5e-9));
  const Money cash = -exchange.preview(trader, Sell{market->id}).price.cost;
  CHECK(-exchange.sell(trader, market->id).cost == cash);
}

TEST_CASE("a refused trade changes nothing") {
  Exchange exchange(newFile(), credits(100));
  const Id trader = exchange.signUp();
  const Id id = exchange.open(exchange.signUp())->id;
  CHECK(exchange.refusal(trader, Sell{id}) == "noPosition");
  exchange.bet(trader, id, LatentMove{0.5, 1});
  const Seq before = exchange.service().stats().lastSeq;
  const Move move = LatentMove{1, 1};
  CHECK(exchange.refusal(trader, PlaceBet{id, move, credits(0.01)}) == "stakeTooHigh");
  CHECK(exchange.refusal(trader, PlaceBet{.market = id, .move = move, .expectedVersion = 1}) ==
        "versionConflict");
  CHECK(exchange.refusal(trader, PlaceBet{id, PriceMove{0, 0.999999}}) == "insufficientFunds");
  CHECK(exchange.refusal(trader, PlaceBet{id, PriceMove{0, 1.5}}) == "invalidField");
  CHECK(exchange.refusal(trader, PlaceBet{id + 1000, move}) == "notFound");
  CHECK(exchange.refusal(0, PlaceBet{id, move}) == "unauthenticated");
  CHECK(exchange.refusal(trader, Sell{id, 1, credits(99)}) == "cashTooLow");
  CHECK(exchange.refusal(trader, Sell{id, 1.5}) == "invalidField");
  CHECK(exchange.service().stats().lastSeq == before);
}

TEST_CASE("a creator who bets and sells back a thousand times never gains") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id id = exchange.open(creator)->id;
  for (const double shift : {1e-7, 2.5}) {
    std::vector<Request> requests;
    for (int trip = 0; trip < 1000; ++trip) {
      requests.push_back({creator, PlaceBet{id, LatentMove{shift, 1}}});
      requests.push_back({creator, Sell{id}});
    }
    Money balance = exchange.balance(creator);
    const auto results = atOnce({&exchange}, std::move(requests));
    for (std::size_t sale = 1; sale < results.size(); sale += 2) {
      const Money after = results[sale].get().balance.value();
      REQUIRE(isRoundingBelow(after, balance));
      balance = after;
    }
  }
  exchange.checkAudit();
}

TEST_CASE("when every question ends N/A, a seller keeps a profit that has been spent") {
  Exchange exchange(newFile(), credits(100));
  const Id creator = exchange.signUp();
  const Id early = exchange.signUp();
  const Id late = exchange.signUp();
  const Id id = exchange.open(creator, unlinkedMarket(2))->id;
  const Id elsewhere = exchange.open(exchange.signUp())->id;
  exchange.bet(early, id, NewsMove{0, 0.6});
  exchange.bet(late, id, NewsMove{0, 0.9});
  exchange.sell(early, id);
  // The shares cost 10 log(0.5 / 0.4), and selling them took the odds from 9 to 6.
  CHECK(isAbout(exchange.balance(early), 100 - 10 * std::log(1.25) + 10 * std::log(10.0 / 7)));
  exchange.bet(early, elsewhere, BuyMove{.amount = exchange.balance(early)});
  const Money left = exchange.balance(early);
  CHECK(isAbout(left, 0));
  exchange.settle(id, kNotApplicable);
  CHECK(exchange.balance(early) == left);
  CHECK(isAbout(exchange.balance(late), 100 - 10 * std::log(4) + 0.857 * 10 * std::log(6)));
  exchange.checkAudit();
}

TEST_CASE("a certain gain on one question backs a loss on another, even if the first ends N/A") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const std::vector<Id> pair = exchange.signUp(2);
  CreateMarket terms = plainMarket(5);
  terms.indicators[0].forecast.loadings = terms.indicators[1].forecast.loadings = {0};
  const MarketPtr market = exchange.open(creator, terms);
  for (int round = 0; round < 5; ++round) {
    for (std::size_t question = 0; question < 2; ++question) {
      // The one who moves a price away and back loses to the one in between, whatever happens.
      const Id loser = pair[question];
      const Id winner = pair[1 - question];
      exchange.bet(loser, market->id, PriceMove{question, 0.9});
      exchange.bet(winner, market->id, PriceMove{question, 0.5});
      exchange.bet(loser, market->id, PriceMove{question, 0.1});
      exchange.bet(winner, market->id, PriceMove{question, 0.5});
    }
  }
  for (const Id account : pair) {
    exchange.sell(account, market->id, 0);
    CHECK(isRoundingBelow(exchange.balance(account), credits(1000)));
  }
  exchange.call(creator, ResolveQuestion{questionOf(market, 1), kNotApplicable});
  exchange.settle(market->id, kYesAnswer);
  for (const Id account : pair) CHECK(isRoundingBelow(exchange.balance(account), credits(1000)));
  CHECK(isRoundingBelow(exchange.balance(creator) - kRounding, credits(1000)));
}

TEST_CASE("selling half and then all of an odd amount leaves nothing") {
  Exchange exchange(newFile());
  const Id trader = exchange.signUp();
  const MarketPtr market = exchange.open(exchange.signUp());
  exchange.call(
      trader,
      PlaceBet{.market = market->id, .move = NewsMove{0, 0.99}, .budget = credits(1.012345)});
  CHECK(exchange.sell(trader, market->id, 0.5).reach == 0.5);
  CHECK(exchange.sell(trader, market->id).reach == 1);
  const MarketPtr after = exchange.market(market->id);
  CHECK(priceOf(*after, 0) == doctest::Approx(0.5).epsilon(1e-9));
  CHECK(isRoundingBelow(exchange.balance(trader), credits(1000)));
  CHECK(exchange.sell(trader, market->id).cost == Money());
  CHECK(exchange.market(market->id)->version == after->version);
}

TEST_CASE("after liquidity is raised tenfold, a sale returns more than the stake") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id trader = exchange.signUp();
  const Id id = exchange.open(creator, plainMarket(1, 10))->id;
  exchange.bet(trader, id, NewsMove{0, 0.8});
  CHECK(exchange.refusal(creator,
                         AddLiquidity{.market = id, .liquidity = 90, .maxDeposit = credits(1)}) ==
        "depositTooHigh");
  CHECK(exchange.call(creator, AddLiquidity{id, 90}).price.cost.credits() ==
        doctest::Approx(-90 * std::log(0.2)));
  exchange.sell(trader, id);
  // A tenth of the way back in log-odds.
  CHECK(isAbout(exchange.balance(trader),
                1000 - 10 * std::log(2.5) - 100 * std::log(0.2 + 0.8 * std::pow(4, -0.1))));
  CHECK(priceOf(*exchange.market(id), 0) == doctest::Approx(1 / (1 + std::pow(4, -0.9))));
}

TEST_CASE("a subsidy buys the liquidity that it covers, up to the market's limit") {
  Exchange exchange(newFile(), credits(1e8));
  const Id creator = exchange.signUp();
  CreateMarket terms = plainMarket(1);
  terms.liquidity.reset();
  terms.subsidy = credits(6e6);
  const MarketPtr market = exchange.open(creator, terms);
  CHECK(market->liquidity == doctest::Approx(6e6 / std::log(2)));
  CHECK(isRoundingBelow(market->pot, credits(6e6)));
  // Another 1.44 million would take it past ten million.
  CHECK(exchange.refusal(creator, AddLiquidity{.market = market->id, .subsidy = credits(1e6)}) ==
        "invalidField");
  CHECK(exchange.refusal(creator, AddLiquidity{.market = market->id, .subsidy = credits(9e5)}) ==
        "none");
}

TEST_CASE("a creator's profit on their own market is their change in wealth") {
  Exchange exchange(newFile());
  const Id creator = exchange.signUp();
  const Id id = exchange.open(creator)->id;
  exchange.bet(exchange.signUp(), id, LatentMove{-1, 1});
  exchange.bet(creator, id, LatentMove{2, 1});
  exchange.settle(id, kYesAnswer);
  const Holding holding = exchange.holding(id, creator);
  CHECK(holding.subsidy > Money());
  CHECK(-holding.paidIn() - holding.subsidy == exchange.balance(creator) - credits(1000));
}

TEST_CASE("a position of a thousand bets among other people's still sells") {
  Exchange exchange(newFile(), credits(100'000));
  const std::vector<Id> pair = exchange.signUp(2);
  const Id id = exchange.open(pair[1], plainMarket(20))->id;
  std::vector<Request> requests;
  requests.reserve(2000);
  for (int bet = 0; bet < 2000; ++bet)
    requests.push_back({pair[bet % 2], PlaceBet{id, LatentMove{0.001 * (bet + 1), 1}}});
  atOnce({&exchange}, std::move(requests));
  exchange.restart();
  const Price sale = exchange.call(pair[0], Sell{id, 1, -credits(1000)}).price;
  CHECK(sale.reach == 1);
  CHECK(latentMean(*exchange.market(id)) == doctest::Approx(1));
}

}  // namespace
}  // namespace lavex::test
