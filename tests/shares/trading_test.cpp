#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/engine/near.h"
#include "tests/shares/markets.h"

namespace lavex::testing {
namespace {

using workload::Random;

// A millionth of a credit each for rounding the shares, the charge and its margin.
constexpr double kRoundingCredits = 4e-6;

// Hanson's cost function, for a question with these prices.
double lmsrCost(const std::vector<double>& prices, const Shares& shares, double liquidity) {
  double sum = 0;
  for (std::size_t c = 0; c < prices.size(); ++c) {
    sum += prices[c] * std::exp(shares.count(c) / liquidity);
  }
  return liquidity * std::log(sum);
}

MarketMaker fundedMaker(const State& state, double liquidity) {
  return {liquidity, fundingOf(state, liquidity).backing};
}

BuyMove anyPurchase(Random& random, const State& state) {
  const std::size_t i = random.below(kAlwaysOpen);
  const int categories = state.roster()[i].answers.categories();
  const int first = static_cast<int>(random.below(categories));
  const int last = first + static_cast<int>(random.below(categories - std::max(first, 1)));
  return {i, static_cast<Category>(first), static_cast<Category>(last),
          Money::roundedUp(std::exp(random.uniform(-4, 4)))};
}

TEST_CASE("shares cost, sell and pay as in an ordinary market") {
  for (int seed = 0; seed < casesOr(16); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    StatePtr state = openMixed(random, kModels[seed % 4]);
    state = withHistory(
        seed % 3 == 0 ? contested(random, state, 10) : tiltedAtRandom(random, state, 3), seed / 4);
    // With room enough that nobody pays a surcharge.
    const MarketMaker maker(100, Money::roundedUp(100 * (state->logZ(Evidence::finals) + 50)));
    const BuyMove buy = anyPurchase(random, *state);
    const Quote quote = quoteBet(state, maker, buy);
    const Shares& shares = quote.shares.value();
    CHECK(quote.stake <= buy.amount);
    CHECK_NEAR(quote.stake.credits(), buy.amount.credits(), kRoundingCredits);
    const double cost = lmsrCost(Reference(*state).prices(buy.indicator), shares, 100);
    CHECK(quote.stake.credits() >= cost);
    CHECK_NEAR(quote.stake.credits(), cost, kRoundingCredits);
    const auto answers = static_cast<Category>(shares.micros.size());
    for (Category c = 0; c < answers; ++c) {
      const Money paid = sharePayout(
          shares,
          quote.after->withStatus(buy.indicator, Status::final, c)->roster()[buy.indicator]);
      CHECK(paid == (c >= buy.first && c <= buy.last ? shares.most() : Money()));
    }

    Position position;
    position.add(state, 100, quote);
    const Money atOnce = quoteSale(position, quote.after, maker, 1).cash;
    CHECK(atOnce <= quote.stake);
    CHECK_NEAR(atOnce.credits(), quote.stake.credits(), kRoundingCredits);

    StatePtr later = quoteBet(quote.after, maker, anyPurchase(random, *state)).after;
    later = later->plan(PriceMove{1, 0.4}, 1).after;
    const Sale sale = quoteSale(position, later, maker, 0.6);
    const double value = -lmsrCost(Reference(*later).prices(buy.indicator), sale.shares.at(0), 100);
    CHECK_NEAR(sale.shares[0].count(buy.first), -0.6 * shares.most().credits(), 1e-6);
    CHECK(sale.cash.credits() <= value);
    CHECK_NEAR(sale.cash.credits(), value, kRoundingCredits);
    CHECK(later->apply(sale.step)->pack() == sale.after->pack());
  }
}

TEST_CASE("news of any lopsidedness lands, in every family") {
  const Answers years{AnswerKind::numeric, 2020, 2060, 80};
  for (int seed = 0; seed < casesOr(12); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Model model = kModels[seed % 4];
    StatePtr state = tiltedAtRandom(random, openMixed(random, model), 2);
    std::vector<double> loadings(state->view(Detail::latent).latents.size(), 0.4);
    state =
        withHistory(state, seed / 4)->withIndicator({years, {Range{2038, 2030, 2046}, loadings}});
    const std::size_t i = state->size() - 1;
    for (const Range asked : {Range{2030, 2029, 2045}, Range{2050.2, 2031, 2052.1}}) {
      const Quote quote = quoteBet(state, 100, NewsMove{i, asked});
      const Range shown = std::get<Range>(quote.after->view(Detail::prices).indicators[i].estimate);
      CHECK(quote.shortfall == Shortfall::none);
      CHECK_NEAR(shown.median, asked.median, 1e-3);
      CHECK_NEAR(shown.low, asked.low, 1e-3);
      CHECK_NEAR(shown.high, asked.high, 1e-3);
      CHECK(std::ranges::min(quote.shares->micros) == 0);
      state = quote.after;
    }
    // Below 2031 lies a tenth of the forecast, and 23 of the floor's 82 parts.
    const std::vector<double> prices = Reference(*state).prices(i);
    CHECK_NEAR(std::reduce(prices.begin(), prices.begin() + 23), 0.099 + 0.01 * 23 / 82, 1e-6);
  }
}

TEST_CASE("news that one purchase cannot reach says so") {
  Random random(1);
  const StatePtr state = tilted(openMixed(random, Model::probit), 0, {50, 0});
  const Quote first = quoteBet(state, 100, NewsMove{0, 0.5});
  CHECK(first.shortfall == Shortfall::limit);
  const Quote second = quoteBet(first.after, 100, NewsMove{0, 0.5});
  CHECK(second.shortfall == Shortfall::none);
  CHECK_NEAR(second.after->prices(0)[kYes], 0.5, 1e-4);
}

TEST_CASE("no limit blocks a sale of shares, and the market goes on trading after it") {
  for (const Model model : kModels) {
    CAPTURE(static_cast<int>(model));
    Random random(3);
    StatePtr state = withHistory(openMixed(random, model), 1);
    MarketMaker maker = fundedMaker(*state, 100);
    Position position;
    // One account buys YES up to its limit, and another moves the price back as far as it can.
    for (int round = 0; round < 50; ++round) {
      if (state->prices(0)[kYes] > 0.99) break;
      const Quote quote = quoteBet(state, maker, NewsMove{0, 0.999999});
      position.add(state, 100, quote);
      state = quote.after->plan(PriceMove{0, 0.01}, 1).after;
    }
    CHECK(state->tilts().of(0)->range() > 100);
    for (const double fraction : {0.01, 0.5, 1.0}) {
      const Sale sale = quoteSale(position, state, maker, fraction);
      CHECK(sale.shortfall == Shortfall::none);
      CHECK_NEAR(sale.cash.credits(),
                 100 * (Reference(*state).logZ() - Reference(*sale.after).logZ()),
                 kRoundingCredits);
      position.add(state, 100, sale);
      state = unpackState(sale.after->pack());
    }
    CHECK(position.shares.empty());
    CHECK(state->view(Detail::full).indicators.size() == state->size());
    CHECK_NEAR(quoteBet(state, maker, NewsMove{1, 0.7}).after->prices(1)[kYes], 0.7, 1e-6);
    const Quote repair = quoteBet(state, maker, PriceMove{0, 0.3});
    CHECK(repair.shortfall == Shortfall::none);
    CHECK_NEAR(repair.after->prices(0)[kYes], 0.3, 1e-5);
  }
}

TEST_CASE("a scenario that is proposed beside a huge tilt can be stored") {
  Random random(4);
  const StatePtr state = tilted(openMixed(random, Model::scenarios), 0, {1000, 0});
  const Plan plan = state->plan(ProposalMove{"d", 1, 0.1, {{1, {0.99}}}}, 1);
  CHECK(unpackState(state->apply(plan.step)->pack())->pack() == plan.after->pack());
}

TEST_CASE("more liquidity under tilts, and one more question, are paid for in full") {
  for (int seed = 0; seed < casesOr(16); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    StatePtr state = openMixed(random, kModels[seed % 4]);
    state = seed % 3 == 0 ? contested(random, state, 15)
                          : tiltedAtRandom(random, state, seed % 3 == 1 ? 3 : 100);
    state = withHistory(state, seed / 4)->withStatus(kNumber, Status::final, 3);
    const Enumeration all(*state);
    const double logZ = Reference(*state).logZ(Evidence::finals);
    const double worst = logZ - std::ranges::min(all.logs);
    const Funding funding = fundingOf(*state, 100);
    CHECK(funding.deposit.credits() >= 100 * (worst + 2));
    CHECK(funding.deposit.credits() <= 100 * (1.25 * worst + 2));
    CHECK_NEAR(MarketMaker(100, funding.backing).room(*state), 200, kRoundingCredits);

    std::vector<double> loadings(state->view(Detail::latent).latents.size(), 0.4);
    const StatePtr longer = state->withIndicator({.forecast = {0.3, loadings}});
    CHECK_NEAR(longer->logZ(), state->logZ(), 1e-10);
    const std::vector<double> logs = Enumeration(*longer).logs;
    double surprise = 0;
    for (std::size_t at = 0; at < logs.size(); ++at) {
      surprise = std::max(surprise, all.logs[at / 2] - logs[at]);
    }
    CHECK(indicatorDeposit(*longer, 100).credits() >= 100 * surprise);
  }
}

TEST_CASE("each answer comes up in a settlement exactly as often as its price says") {
  for (int seed = 0; seed < casesOr(8); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr early = tiltedAtRandom(random, openMixed(random, kModels[seed % 4]), 4);
    StatePtr last = early;
    for (std::size_t i = 0; i < early->size(); ++i) {
      std::vector<double> weights(early->roster()[i].answers.categories());
      for (double& weight : weights) weight = random.uniform(0, 1);
      if (i % 3 == 0) weights[1] = 0;
      const bool isPriced = i == kNumber || (seed / 4 % 2 == 1 && i % 4 != 1);
      last = isPriced ? last->withStatus(i, Status::final, settlementPriceOf(weights))
                      : last->withStatus(i, Status::final, kYes);
    }
    const Settlement settlement(*last);
    for (std::size_t i = 0; i < last->size(); ++i) {
      const Indicator& indicator = last->roster()[i];
      for (int c = 0; c < indicator.answers.categories(); ++c) {
        double share = 0;
        for (std::size_t at = 0; at < settlement.outcomes().size(); ++at) {
          if (settlement.outcomes()[at][i] == c) share += settlement.weights()[at];
        }
        CHECK_NEAR(share, indicator.price ? (*indicator.price)[c] / 1000.0 : c == kYes, 1e-12);
      }
    }
    const Reference model(*early->model());
    double mean = 0;
    for (std::size_t at = 0; at < settlement.outcomes().size(); ++at) {
      mean += settlement.weights()[at] * model.logSum(settlement.outcomes()[at]);
    }
    CHECK_NEAR(settlement.logProbability(*early), mean, 1e-10);
  }
}

}  // namespace
}  // namespace lavex::testing
