#include "engine/numeric/normal.h"
#include "tests/position/holders.h"

namespace lavex::testing {
using namespace workload;

TEST_CASE("an immediate undo restores the state exactly and returns everything") {
  for (int seed = 0; seed < casesOr(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, {.unresolved = 3 + random.below(30),
                                        .resolved = random.below(3),
                                        .binnedShare = seed % 3 == 0 ? 0.3 : 0})};
    const Packed opening = holder.now->pack();
    tradeInTurns(random, holder, 3, kEveryKind, 0, {});
    if (seed % 2 == 0) holder.sell(0.4);
    holder.bet(randomBet(random, holder.now, BetKind::leap, holder.liquidity));
    const Sale sale = holder.sell(1);
    CHECK(sale.sold == 1);
    CHECK(sale.shortfall == Shortfall::none);
    CHECK(holder.now->pack() == opening);
    CHECK(holder.position.paidIn == Money());
  }
}

TEST_CASE("no round trip gains, however often it is made") {
  for (const double shift : {1e-7, 1.5}) {
    Holder holder = evenHolder(20);
    for (int trip = 0; trip < 100; ++trip) {
      holder.bet(LatentMove{shift, 1});
      holder.sell(1);
      REQUIRE(holder.position.paidIn == Money());
    }
  }
}

TEST_CASE("selling half and then all leaves nothing, and opens no opposite position") {
  Holder holder = evenHolder(5);
  holder.bet(quoteBet(holder.now, 100, PriceMove{2, 0.9}, Money::fromMicros(1'012'345)));
  const double opening = priceOf(*holder.position.trades[0].leg.before, 2);
  othersBet(holder, PriceMove{0, 0.4});
  CHECK(holder.sell(0.5).sold == 0.5);
  othersBet(holder, PriceMove{1, 0.4});
  CHECK(holder.sell(1).sold == 1);
  CHECK_NEAR(priceOf(*holder.now, 2), opening, 1e-9);
  const StatePtr soldOut = holder.now;
  const Sale again = holder.sell(1);
  CHECK(again.sold == 0);
  CHECK(again.shortfall == Shortfall::none);
  CHECK(again.after == soldOut);
  CHECK(again.cash == Money());
}

TEST_CASE("each partial sale takes its fraction of what is left") {
  Holder holder = evenHolder(30);
  holder.bet(LatentMove{0.8, 1});
  double own = 0.8;
  for (int sale = 1; sale <= 4; ++sale) {
    othersBet(holder, LatentMove{own + 0.05 * sale, 1});
    CHECK(holder.sell(0.25).cash > Money());
    own *= 0.75;
    CHECK_NEAR(holder.now->view(Detail::latent).latents[0].mean, own + 0.05 * sale, 1e-9);
  }
}

TEST_CASE("the stake on a lone question comes back after its liquidity is raised tenfold") {
  Holder holder{openState({ContinuousTerms{}, {{{}, {0.5, {0.0}}}}})};
  holder.bet(NewsMove{0, 0.8});
  holder.liquidity *= 10;
  const Money stake = holder.position.paidIn;
  CHECK_NEAR(holder.sell(1).cash.credits(), stake.credits(), 1.5e-6);
  CHECK_NEAR(logOdds(priceOf(*holder.now, 0)), 0.9 * logOdds(0.8), 1e-9);
  CHECK(holder.sell(1).sold == 0);
}

TEST_CASE("a profit is locked in by a sale, and paid only as questions resolve") {
  Holder holder = evenHolder(4);
  holder.bet(LatentMove{0.5, 1});
  othersBet(holder, LatentMove{1.2, 1});
  holder.sell(1);
  CHECK_NEAR(holder.position.paidIn.credits(), 0, 1.5e-6);
  CHECK(holder.position.paidIn >= Money());
  CHECK(prospects(holder.position, *holder.now).worst > 10);
  holder.now = holder.now->withStatus(0, Status::provisional, kYes);
  CHECK(freeCash(holder.position, *holder.now) == Money());
  holder.now = holder.now->withStatus(0, Status::final, kYes);
  CHECK(leastPayout(holder) > 1);
  CHECK_NEAR(freeCash(holder.position, *holder.now).credits(), leastPayout(holder), 2e-6);
}

TEST_CASE("a sale says when a closed question keeps part of it back") {
  const auto saleAfterClosing = [](const Move& move, std::size_t closed) {
    Holder holder = evenHolder(6);
    holder.bet(move);
    holder.now = holder.now->withStatus(closed, Status::closed);
    return holder.sell(1);
  };
  const Sale blocked = saleAfterClosing(NewsMove{1, 0.5}, 1);
  CHECK(blocked.shortfall == Shortfall::closedQuestion);
  CHECK(blocked.sold == 0);
  CHECK(blocked.cash == Money());
  const StateMove two{{{1, {.loadings = {0.3}}}, {2, {0.7}}}};
  CHECK(saleAfterClosing(two, 1).shortfall == Shortfall::closedQuestion);
  CHECK(saleAfterClosing(two, 1).sold == 1);
  CHECK(saleAfterClosing(two, 3).shortfall == Shortfall::none);
  CHECK(saleAfterClosing(LatentMove{0.3, 1}, 3).shortfall == Shortfall::closedQuestion);
}

TEST_CASE("a sale stops short of a limit, says how far it got, and can be finished later") {
  Holder holder = evenHolder(5);
  const double opening = logOdds(priceOf(*holder.now, 2));
  holder.bet(NewsMove{2, logistic(opening + 4)});
  othersBet(holder, NewsMove{2, logistic(logOdds(1e-6) + 1)});
  const Sale sale = holder.sell(1);
  CHECK(sale.shortfall == Shortfall::limit);
  CHECK_NEAR(sale.sold, 0.25, 2e-3);
  CHECK(leastPayout(holder) >= 0);
  othersBet(holder, NewsMove{2, 0.5});
  CHECK(holder.sell(1).sold == 1);
  CHECK_NEAR(logOdds(priceOf(*holder.now, 2)), -4 * (1 - sale.sold), 1e-6);
}

TEST_CASE("a sale says when one price stops at its limit") {
  Holder holder = evenHolder(5);
  holder.bet(LatentMove{0.5, 1});
  othersBet(holder, PriceMove{2, 2e-6});
  const Sale sale = holder.sell(1);
  CHECK(sale.sold == 1);
  CHECK(sale.shortfall == Shortfall::limit);
}

TEST_CASE("a fraction of 0 only nets, and one outside 0 to 1 is refused") {
  Holder holder = evenHolder(5);
  holder.bet(LatentMove{0.5, 1});
  holder.bet(LatentMove{0.1, 1});
  const StatePtr before = holder.now;
  CHECK(holder.sell(0).cash > Money());
  CHECK(holder.now == before);
  CHECK_NEAR(leastPayout(holder), 0, 2e-6);
  for (const double fraction : {-0.1, 1.1, std::nan("")}) {
    CHECK(refusalOf([&] { holder.sell(fraction); }) == "fraction");
  }
}

TEST_CASE("earlier round trips take nothing from a later sale") {
  Holder holder = evenHolder(40);
  Random random(1);
  for (int trip = 0; trip < 8; ++trip) {
    tradeInTurns(random, holder, 1, kEveryKind, 2, kEveryKind);
    holder.sell(1);
  }
  const Quote quote = quoteBet(holder.now, holder.liquidity, NewsMove{0, 0.5});
  holder.bet(quote);
  CHECK(holder.sell(1).cash == quote.stake);
}

TEST_CASE("a position of 1,000 bets sells") {
  for (const std::size_t resolved : {0, 10}) {
    CAPTURE(resolved);
    Random random(2);
    Holder holder = busyHolder(random, 51, resolved, 1000);
    const double staked = holder.position.paidIn.credits();
    const Sale sale = holder.sell(1);
    CHECK(sale.sold > 0);
    CHECK(sale.cash.credits() > 0.4 * staked);
    for (const double naShare : {0.0, 0.5, 0.95}) {
      const Outcome outcome = randomOutcome(random, *holder.now, naShare);
      CHECK(holder.position.paidIn.credits() + payoff(holder.position.trades, outcome) >= 0);
    }
  }
}

TEST_CASE("a position of 1,000 shifts sells in full") {
  Holder holder = evenHolder(51);
  Random random(2);
  for (int bet = 0; bet < 2000; ++bet) {
    const LatentMove move{random.uniform(-0.1, 0.1), 1};
    bet % 2 == 0 ? holder.bet(move) : othersBet(holder, move);
  }
  const double staked = holder.position.paidIn.credits();
  const Sale sale = holder.sell(1);
  CHECK(sale.sold == 1);
  CHECK(sale.cash.credits() > 0.5 * staked);
}

TEST_CASE("a quick sale stands only if it frees enough, and netting later frees the rest") {
  Random random(1);
  Holder holder = busyHolder(random, 51, 10, 20);
  const auto cashWith = [&](std::optional<Money> enough) {
    return quoteSale(holder.position, holder.now, holder.liquidity, 1, enough).cash;
  };
  const Money most = cashWith(std::nullopt);
  const Money quick = cashWith(Money());
  CHECK(quick > Money());
  CHECK(quick < most);
  CHECK(cashWith(quick + Money::fromMicros(1)) > quick);
  CHECK(cashWith(most) == most);
  CHECK(holder.sell(1, Money()).cash == quick);
  CHECK(quick + holder.sell(0).cash == most);
}

TEST_CASE("what a quick sale left behind is freed after further bets too, and stays free") {
  Random random(1);
  Holder patient = busyHolder(random, 51, 10, 20);
  Holder hurried = patient;
  patient.sell(1);
  hurried.sell(1, Money());
  const Money leftBehind = hurried.position.paidIn - patient.position.paidIn;
  CHECK(leftBehind > Money());
  const Quote quote = quoteBet(hurried.now, hurried.liquidity, NewsMove{0, 0.5});
  hurried.bet(quote);
  CHECK(hurried.sell(0).cash == leftBehind);
  CHECK(hurried.sell(1).cash == quote.stake);
}

}  // namespace lavex::testing
