#include <algorithm>

#include "engine/analysis/slip.h"
#include "engine/numeric/normal.h"
#include "engine/position/expected_cost.h"
#include "engine/position/quote.h"
#include "tests/analysis/markets.h"
#include "tests/engine/near.h"
#include "tests/scenario/war.h"

namespace lavex::testing {
namespace {

struct Chance {
  double payoff;
  double market;
  double trader;
};

Slip literalSlip(std::vector<Chance> chances) {
  Slip slip;
  std::ranges::sort(chances, {}, &Chance::payoff);
  double worse = 0;
  for (const auto& [payoff, market, trader] : chances) {
    slip.expectedLoss -= market * payoff;
    slip.expectedProfit += trader * payoff;
    slip.lossChance += payoff < -1e-7 ? trader : 0;
    if (worse <= 0.05) slip.likelyLoss = std::max(0.0, -payoff);
    worse += market;
  }
  return slip;
}

// In a market of identical questions, only the count of YES answers matters.
template <typename Visit>
void forEachCount(std::size_t size, const Visit& visit) {
  for (std::size_t yeses = 0; yeses <= size; ++yeses) {
    Outcome outcome(size, kNo);
    std::fill_n(outcome.begin(), yeses, kYes);
    visit(outcome, std::lgamma(size + 1) - std::lgamma(yeses + 1) - std::lgamma(size - yeses + 1));
  }
}

TEST_CASE("a small market's slip matches enumeration") {
  for (const StatePtr& state : smallMarkets()) {
    workload::Random random(12);
    const Estimate estimate =
        workload::nudged(random, state->view(Detail::prices).indicators[1].estimate, 2);
    const Leg bet{state, moved(state, NewsMove{1, estimate}), 100};
    std::vector<Chance> chances;
    forEachFuture(*state, [&](const Outcome&, double probability) {
      chances.push_back({0, probability, 0});
    });
    auto next = chances.begin();
    forEachFuture(*bet.after, [&](const Outcome&, double probability) {
      *next = {100 * std::log(probability / next->market), next->market, probability};
      ++next;
    });
    const Slip expected = literalSlip(chances);
    const Slip slip = slipOf(bet);
    CHECK_NEAR(slip.expectedLoss, expected.expectedLoss, 1e-3);
    CHECK_NEAR(slip.expectedProfit, expected.expectedProfit, 1e-3);
    CHECK_NEAR(slip.likelyLoss, expected.likelyLoss, 1e-3);
    CHECK_NEAR(slip.lossChance, expected.lossChance, 1e-5);
  }
}

TEST_CASE("a large market's sampled slip is near the exact one, and so is its profit curve") {
  constexpr std::size_t kSize = 300;
  const StatePtr state = plainMarket(kSize, 0.5, std::sqrt(0.5));
  const Leg bet{state, moved(state, LatentMove{0.5, 0.8}), 100};
  std::vector<Chance> chances;
  forEachCount(kSize, [&](const Outcome& outcome, double logWays) {
    const double before = state->logProbability(outcome);
    const double after = bet.after->logProbability(outcome);
    chances.push_back(
        {100 * (after - before), std::exp(before + logWays), std::exp(after + logWays)});
  });
  const Slip expected = literalSlip(chances);
  const Slip slip = slipOf(bet);
  CHECK_NEAR(slip.expectedLoss / expected.expectedLoss, 1, 0.08);
  CHECK_NEAR(slip.expectedProfit / expected.expectedProfit, 1, 0.05);
  CHECK_NEAR(slip.likelyLoss / expected.likelyLoss, 1, 0.15);
  CHECK_NEAR(slip.lossChance, expected.lossChance, 0.04);

  REQUIRE(slip.profitByLatent.at(0).size() >= 13);
  for (const auto& [y, profit] : slip.profitByLatent[0]) {
    if (std::abs(y) > 2) continue;
    double exact = 0;
    std::size_t yeses = 0;
    forEachCount(kSize, [&, y = y](const Outcome&, double logWays) {
      exact += chances[yeses].payoff * std::exp(logWays + yeses * std::log(normalCdf(y)) +
                                                (kSize - yeses) * std::log(normalCdf(-y)));
      ++yeses;
    });
    CHECK_NEAR(profit, exact, 3 + 0.1 * std::abs(exact));
  }
}

TEST_CASE("a bet on a long shot in a large market is not lost in the sampling") {
  const StatePtr state = plainMarket(100, 0.001, 0.5);
  const Slip slip = slipOf({state, moved(state, PriceMove{7, 0.003}), 1});
  const double alone = 0.003 * std::log(3) + 0.997 * std::log(0.997 / 0.999);
  CHECK_NEAR(slip.expectedProfit / alone, 1, 0.2);
}

TEST_CASE("profit by scenario is the mean payoff over that scenario's outcomes") {
  const StatePtr state = openState(warTerms());
  const Leg bet{state, moved(state, WeightsMove{{0.1, 0.3, 0.6}}), 100};
  const Slip slip = slipOf(bet);
  const Mixture mixture = state->posterior({}, Fineness::allIndicators);
  for (std::size_t k = 0; k < 3; ++k) {
    double expected = 0;
    forEachOutcome(state->roster(), [&](const Outcome& outcome) {
      double log = 0;
      for (std::size_t i = 0; i < outcome.size(); ++i) log += mixture.row(i, outcome[i])[k];
      expected += std::exp(log) * 100 * (bet.after->logScore(outcome) - state->logScore(outcome));
    });
    CHECK_NEAR(slip.profitByScenario.at(k), expected, 1e-9);
  }
}

TEST_CASE("the expected cost is the liquidity times the entropy of the unresolved questions") {
  for (const StatePtr& state : smallMarkets()) {
    double entropy = 0;
    forEachFuture(*state, [&](const Outcome&, double probability) {
      entropy -= probability * std::log(probability);
    });
    CHECK_NEAR(expectedCost(*state, 100), 100 * entropy, 1e-3);
  }
  const StatePtr large = plainMarket(51, 0.3, 0.8);
  double entropy = 0;
  forEachCount(51, [&](const Outcome& outcome, double logWays) {
    entropy -= std::exp(large->logProbability(outcome) + logWays) * large->logProbability(outcome);
  });
  CHECK_NEAR(expectedCost(*large, 1), entropy, 0.15);
}

TEST_CASE("depth reports the moves that cost exactly the stake") {
  const Money stake = Money::fromCredits(100, "stake");
  const StatePtr state = plainMarket(8, 0.4, 0.6);
  const Depth depth = depthOf(state, 200, stake);
  CHECK_NEAR(quoteBet(state, 200, LatentMove{depth.means.at(0), 1}).stake.credits(), 100, 0.01);

  const StatePtr war = openState(warTerms());
  const Depth byScenario = depthOf(war, 200, stake);
  REQUIRE(byScenario.weights.size() == 3);
  CHECK(byScenario.weights[0] > 0.5);
  // As in an ordinary market, the stake is what NO loses.
  CHECK_NEAR(1 - byScenario.price->to, (1 - byScenario.price->from) * std::exp(-0.5), 1e-6);
  CHECK(depthOf(plainMarket(1, 0.5, 0), 200, stake).means.empty());
}

}  // namespace
}  // namespace lavex::testing
