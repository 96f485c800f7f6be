#include "engine/collateral/loss_terms.h"
#include "engine/numeric/normal.h"
#include "tests/position/holders.h"

namespace lavex::testing {
using namespace workload;
namespace {

// The questions of examples/markets/4-ai-coding.csv, with dates in years.
ModelTerms aiTerms() {
  const Answers years{AnswerKind::numeric, 2027, 2047, 20};
  return {ContinuousTerms{.mean = 2035, .sd = 4},
          {{years, {Range{2034, 2029, 2039}, {0.85}}},
           {years, {Range{2033, 2028.4, 2037.6}, {0.8}}},
           {years, {Range{2036, 2029, 2043}, {0.7}}},
           {years, {Range{2041, 2034, 2048}, {0.75}}},
           {{}, {0.35, {-0.75}}},
           {{}, {0.5, {0.6}}}}};
}

// Those of examples/markets/5-war-and-support.csv.
ModelTerms twoLatentTerms() {
  return {FactorTerms{{{}, {}}, {0.3}},
          {{{}, {0.3, {0.85, 0}}},
           {{}, {0.18, {0.85, -0.25}}},
           {{}, {0.14, {0.8, 0}}},
           {{}, {0.45, {-0.65, 0.15}}},
           {{}, {0.25, {0, 0.8}}},
           {{}, {0.15, {0.15, 0.8}}},
           {{}, {0.35, {0.35, 0.6}}},
           {{}, {0.12, {0, -0.6}}}}};
}

}  // namespace

TEST_CASE("an immediate undo restores the state exactly and returns everything") {
  for (int seed = 0; seed < casesOr(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, {.unresolved = 3 + random.below(30),
                                        .resolved = random.below(3),
                                        .binnedShare = seed % 3 == 0 ? 0.3 : 0})};
    const Packed opening = holder.now->pack();
    tradeInTurns(random, holder, 3, kEveryMove, 0, {});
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

TEST_CASE("after the liquidity is raised tenfold, a sale moves the market a tenth as far") {
  Holder holder{openState({ContinuousTerms{}, {{{}, {0.5, {0.0}}}}})};
  holder.bet(PriceMove{0, 0.8});
  holder.liquidity *= 10;
  holder.sell(1);
  const double price = priceOf(*holder.now, 0);
  CHECK_NEAR(normalQuantile(price), 0.9 * normalQuantile(0.8), 1e-9);
  const double worst = std::max(100 * std::log(0.5 / 0.2) + 1000 * std::log(0.2 / (1 - price)),
                                100 * std::log(0.5 / 0.8) + 1000 * std::log(0.8 / price));
  CHECK_NEAR(holder.position.paidIn.credits(), worst, 2e-6);
  CHECK(holder.sell(1).sold == 0);
}

TEST_CASE("a sale pays at once the profit that is certain, and final answers free more") {
  Holder holder = evenHolder(4);
  holder.bet(LatentMove{0.5, 1});
  const Money stake = holder.position.paidIn;
  othersBet(holder, LatentMove{1.2, 1});
  CHECK((holder.sell(1).cash - stake).credits() > 10);
  CHECK_NEAR(leastPayout(holder), 1e-6, 1e-6);
  for (const std::size_t i : {0, 1}) {
    const StatePtr open = holder.now;
    CHECK(freeCash(holder.position, *open->withStatus(i, Status::provisional, kYes)) == Money());
    CHECK(freeCash(holder.position, *open->withStatus(i, Status::final)) == Money());
  }
  double most = 0;
  for (const Category answer : {kNo, kYes}) {
    Holder later = holder;
    later.now = holder.now->withStatus(0, Status::final, answer);
    const double freed = freeCash(later.position, *later.now).credits();
    CHECK_NEAR(freed, leastPayout(later), 2e-6);
    most = std::max(most, freed);
  }
  CHECK(most > 1);
}

TEST_CASE("a drag followed only by share trades sells exactly, in every family") {
  for (int seed = 0; seed < casesOr(18); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const MarketShape shape{.unresolved = 6 + random.below(25),
                            .resolved = random.below(3),
                            .binnedShare = seed % 2 * 0.2};
    Holder holder{marketOf(random, static_cast<Family>(seed % 3), shape)};
    othersBuy(random, holder, seed % 4 * 5);
    const StatePtr before = holder.now;
    holder.bet(randomDrag(random, *before));
    const StatePtr dragged = holder.now;
    othersBuy(random, holder, 20);
    const StatePtr bought = holder.now;
    CHECK(holder.sell(1).sold == 1);
    CHECK(holder.now->hasModelOf(*before));
    // Both trades together pay this, whatever the outcome.
    const Outcome outcome = randomOutcome(random, *before);
    const double profit = 100 * (dragged->logScore(outcome) - before->logScore(outcome) +
                                 holder.now->logScore(outcome) - bought->logScore(outcome));
    CHECK_NEAR(-holder.position.paidIn.credits(), profit - 1e-6, 1.2e-6);
  }
}

TEST_CASE("in the AI and two-latent examples, long runs of drags among others' sell exactly") {
  for (const auto& [terms, bets] : {std::pair(aiTerms(), 10),
                                    {aiTerms(), 100},
                                    {twoLatentTerms(), 10},
                                    {twoLatentTerms(), 100}}) {
    CAPTURE(bets);
    Random random(2);
    Holder holder{openState(terms)};
    const View opening = holder.now->view(Detail::prices);
    for (int turn = 0; turn < 2 * bets; ++turn) {
      const std::size_t f = random.below(opening.latents.size());
      const LatentView& latent = opening.latents[f];
      const LatentMove drag{latent.mean + latent.sd * random.uniform(-0.3, 0.3),
                            latent.sd * random.uniform(0.9, 1.1), f};
      turn % 2 == 0 ? holder.bet(drag) : othersBet(holder, drag);
      const std::size_t i = random.below(holder.now->size());
      othersBet(holder, NewsMove{i, nudged(random, opening.indicators[i].estimate, 0.4)});
    }
    const double staked = holder.position.paidIn.credits();
    const Sale sale = holder.sell(1);
    CHECK(sale.sold == 1);
    CHECK(sale.cash.credits() > 0.5 * staked);
    const LossTerms loss(holder.legs(), holder.now->roster());
    CHECK_NEAR((holder.position.paidIn - holder.charges()).credits(),
               enumerateMaximum(loss.terms()) + 5e-6, 5e-6);
  }
}

TEST_CASE("with a least cash, a sale sells the shares and the part of the legs that needs none") {
  int parts = 0;
  for (int seed = 0; seed < casesOr(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, {.unresolved = 6})};
    holder.bet(BuyMove{0, kYes, kYes, Money::fromMicros(5'000'000)});
    const std::array kinds{BetKind::leap};
    tradeInTurns(random, holder, 1, kinds, 1, kinds);
    SaleTerms terms;
    terms.minCash = Money();
    const Sale whole = quoteSale(holder.position, holder.now, holder.liquidity, 1);
    const Sale sale = quoteSale(holder.position, holder.now, holder.liquidity, terms);
    CHECK(sale.shareCash == whole.shareCash);
    CHECK(sale.cash >= sale.shareCash);
    CHECK((sale.shortfall == Shortfall::cash) == (whole.cash < whole.shareCash));
    holder.position.add(holder.now, holder.liquidity, sale);
    CHECK(holder.position.shares.empty());
    CHECK(leastPayout(holder) >= 0);
    if (sale.shortfall != Shortfall::cash || sale.sold == 0) continue;
    CHECK(leastPayout(holder) <= 3e-6);
    ++parts;
  }
  CHECK(parts > 0);
}

TEST_CASE("a sale says when a closed question keeps part of it back") {
  const auto saleAfterClosing = [](const Move& move, std::size_t closed) {
    Holder holder = evenHolder(6);
    holder.bet(move);
    holder.now = holder.now->withStatus(closed, Status::closed);
    return holder.sell(1);
  };
  const Sale blocked = saleAfterClosing(PriceMove{1, 0.5}, 1);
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
  const double opening = normalQuantile(priceOf(*holder.now, 2));
  holder.bet(PriceMove{2, normalCdf(opening + 1)});
  othersBet(holder, PriceMove{2, normalCdf(normalQuantile(1e-6) + 0.25)});
  const Sale sale = holder.sell(1);
  CHECK(sale.shortfall == Shortfall::limit);
  CHECK_NEAR(sale.sold, 0.25, 2e-3);
  CHECK(leastPayout(holder) >= 0);
  othersBet(holder, PriceMove{2, 0.5});
  CHECK(holder.sell(1).sold == 1);
  CHECK_NEAR(normalQuantile(priceOf(*holder.now, 2)), sale.sold - 1, 1e-6);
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
    tradeInTurns(random, holder, 1, kEveryMove, 2, kEveryMove);
    holder.sell(1);
  }
  const Quote quote = quoteBet(holder.now, holder.liquidity, PriceMove{0, 0.5});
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
    for (int trial = 0; trial < 3; ++trial) {
      const Outcome outcome = randomOutcome(random, *holder.now);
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

}  // namespace lavex::testing
