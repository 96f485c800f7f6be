#include <algorithm>
#include <array>

#include "engine/collateral/bounds/enumeration.h"
#include "engine/families/families.h"
#include "engine/position/deposit.h"
#include "engine/position/quote.h"
#include "tests/engine/near.h"
#include "tests/engine/oracle.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {
using namespace workload;
namespace {

constexpr double kStakeLiquidity = 1e4;

// A market with a past: some trading, some final answers, and perhaps some that are pending.
StatePtr tradedMarket(Random& random, MarketShape shape) {
  shape.link = random.chance(0.25) ? Link::logit : Link::probit;
  shape.resolved = random.chance(0.5) ? random.below(8) : 0;
  StatePtr state = randomMarket(random, shape);
  if (random.chance(0.3)) state = randomBet(random, state, BetKind::drag, 1).after;
  for (std::size_t i = 3; random.chance(0.35) && i < shape.unresolved; ++i) {
    state = state->withStatus(i, random.chance(0.5) ? Status::closed : Status::provisional, 0);
  }
  return state;
}

// A question that is settled at a price stays among them.
std::size_t undeterminedIn(const State& state) {
  return state.size() - std::ranges::count_if(state.roster(), &Indicator::isDetermined);
}

struct PlacedBet {
  std::array<Leg, 1> legs;
  // Per unit of liquidity.
  double stake = 0;
};

PlacedBet anyBet(Random& random, const StatePtr& state) {
  const auto kind = static_cast<BetKind>(random.below(9));
  if (kind == BetKind::news) return anyBet(random, state);
  try {
    const Quote quote = randomBet(random, state, kind, kStakeLiquidity);
    return {{Leg{state, quote.after, 1}}, quote.stake.credits() / kStakeLiquidity};
  } catch (const Refusal&) {
    return anyBet(random, state);
  }
}

double bruteForceSurprise(const State& state, std::size_t firstScored) {
  double worst = 0;
  forEachOutcome(state.roster(), [&](const Outcome& outcome) {
    Outcome given = outcome;
    for (std::size_t i = firstScored; i < given.size(); ++i) {
      if (!state.roster()[i].isDetermined()) given[i] = kLeftOut;
    }
    worst = std::max(worst, state.logProbability(given) - state.logProbability(outcome));
  });
  return worst;
}

}  // namespace

TEST_CASE("a stake is the exact worst case while outcomes are few") {
  for (int seed = 0; seed < casesOr(500); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const bool binned = seed % 4 == 0;
    const StatePtr state = tradedMarket(random, {.unresolved = 3 + random.below(binned ? 2 : 3),
                                                 .binnedShare = binned ? 0.5 : 0,
                                                 .bins = 4});
    const PlacedBet bet = anyBet(random, state);
    const double worst = bruteForceLoss(bet.legs, state->roster());
    CHECK(bet.stake >= worst);
    CHECK_NEAR(bet.stake, worst, 1e-8);
  }
}

TEST_CASE("a stake is never below the enumerated worst case") {
  for (int seed = 0; seed < casesOr(3000); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const std::size_t unresolved = 3 + random.below(seed % 8 == 0 ? 16 : 12);
    const StatePtr state = tradedMarket(random, {.unresolved = unresolved});
    // The second bet meets the tables that the first one left.
    anyBet(random, state);
    const PlacedBet bet = anyBet(random, state);
    const double worst = worstLossFound(random, bet.legs, state->roster());
    CHECK(bet.stake >= worst);
    if (undeterminedIn(*state) <= 12) CHECK_NEAR(bet.stake, worst, 1e-8);
  }
}

TEST_CASE("a stake is never below the worst case found in large markets") {
  for (int seed = 0; seed < casesOr(120); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const bool binned = seed % 3 == 0;
    const StatePtr state =
        tradedMarket(random, {.unresolved = (binned ? 5 : 19) + random.below(binned ? 15 : 50),
                              .binnedShare = binned ? 0.7 : 0});
    const PlacedBet bet = anyBet(random, state);
    CHECK(bet.stake >= worstLossFound(random, bet.legs, state->roster()));
  }
}

TEST_CASE("a stake does not depend on what was quoted before") {
  for (int seed = 0; seed < casesOr(200); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr warm = tradedMarket(random, {.unresolved = 13 + random.below(50)});
    for (int round = 0; round < 3; ++round) anyBet(random, warm);
    const Move move = randomMove(random, *warm, seed % 2 == 0 ? BetKind::drag : BetKind::price);
    CHECK_NEAR(quoteBet(warm, 100, move).stake.credits(),
               quoteBet(unpackState(warm->pack()), 100, move).stake.credits(), 1.5e-6);
  }
}

TEST_CASE("deposits cover the market maker's worst case") {
  for (int seed = 0; seed < casesOr(100); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr state = tradedMarket(
        random, {.unresolved = 3 + random.below(2), .binnedShare = seed % 2 * 0.4, .bins = 3});
    const double raise = liquidityDeposit(*state, kStakeLiquidity).credits() / kStakeLiquidity;
    CHECK(raise >= bruteForceSurprise(*state, 0) + 2);
    CHECK_NEAR(raise, bruteForceSurprise(*state, 0) + 2, 1e-8);
    const StatePtr longer = state->withIndicator({{}, {0.4, {random.uniform(-0.9, 0.9)}}});
    const double adding = indicatorDeposit(*longer, kStakeLiquidity).credits() / kStakeLiquidity;
    const double worst = bruteForceSurprise(*longer, state->size());
    CHECK(adding >= worst);
    if (undeterminedIn(*state) <= 4) CHECK_NEAR(adding, worst, 1e-8);
  }
}

TEST_CASE("a large market's deposit covers its least likely outcome") {
  for (int seed = 0; seed < casesOr(20); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr state = randomMarket(random, {.unresolved = 17 + random.below(2)});
    const Mixture mixture = state->joint(state->roster());
    const double worst = enumerateMaximum(std::array{LogTerm{&mixture, -1}});
    const double deposit = liquidityDeposit(*state, 1).credits();
    CHECK(deposit >= worst + 2);
    CHECK(deposit <= 1.05 * worst + 2);
    const Funding funding = fundingFor(*state, Money::fromMicros(777'000'001));
    CHECK(funding.deposit == liquidityDeposit(*state, funding.liquidity));
    CHECK(funding.deposit <= Money::fromMicros(777'000'001));
  }
}

}  // namespace lavex::testing
