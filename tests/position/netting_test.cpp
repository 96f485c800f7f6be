#include <algorithm>

#include "engine/collateral/loss_bounds.h"
#include "engine/collateral/netting/pairing.h"
#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/position/position.h"
#include "tests/position/holders.h"
#include "tools/bench/workload/random_scenarios.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {
using namespace workload;
namespace {

MarketShape variedShape(Random& random, std::size_t unresolved) {
  return {.unresolved = unresolved,
          .resolved = random.chance(0.5) ? random.below(8) : 0,
          .link = random.chance(0.25) ? Link::logit : Link::probit,
          .binnedShare = random.chance(0.25) ? 0.25 : 0,
          .bins = 2};
}

Quote anyQuote(Random& random, const Holder& holder) {
  if (holder.now->family() == Family::continuous) {
    return randomBet(random, holder.now, static_cast<BetKind>(random.below(9)), holder.liquidity);
  }
  const auto kind = static_cast<ScenarioBet>(random.below(kScenarioBets));
  return quoteBet(holder.now, holder.liquidity, randomScenarioMove(random, *holder.now, kind));
}

// One thing that is not a trade: a question closes, resolves or joins, or liquidity is raised.
void changeMarket(Random& random, Holder& holder) {
  // The first three stay open, so that every kind of bet stays possible.
  const std::size_t i = random.below(holder.now->size());
  if (i >= 3 && !holder.now->roster()[i].isFinal()) {
    const auto status = static_cast<Status>(1 + random.below(3));
    const Category answer =
        randomOutcome(random, *holder.now, status == Status::final ? 0.4 : 0)[i];
    // Without an answer it is settled at a price, or left out as release 0.1 did.
    const bool isLeftOut = holder.now->tilts().stored(i) == nullptr && random.chance(0.5);
    holder.now = isLeftOut ? holder.now->apply(StatusChange{i, status, answer})
                           : holder.now->withStatus(i, status, answer);
  } else if (i == 0 && holder.now->family() == Family::continuous) {
    holder.now = holder.now->withIndicator({{}, {0.4, {0.6}}});
  } else if (i == 1) {
    holder.liquidity *= random.uniform(1, 4);
  }
}

// True if the step was a sale.
bool liveOneStep(Random& random, Holder& holder) {
  const std::size_t turn = random.below(10);
  try {
    if (turn < 3) holder.bet(anyQuote(random, holder));
    if (turn >= 3 && turn < 6) holder.now = anyQuote(random, holder).after;
    if (turn == 6 || turn == 7) changeMarket(random, holder);
  } catch (const Refusal&) {
    return false;
  }
  if (turn < 8 || holder.position.trades.empty()) return false;
  holder.sell(random.chance(0.5) ? 1 : random.uniform(0, 1));
  return true;
}

// Selling one bet after other people's, as a share of the best possible cash found. Sorted.
std::vector<double> sharesFreed(BetKind kind, std::size_t unresolved, int purchases) {
  std::vector<double> shares;
  for (int seed = 0; seed < 9; ++seed) {
    Random random(seed);
    Holder holder = evenHolder(unresolved + seed % 2 * 5);
    holder.now = resolveLast(random, holder.now, seed % 2 * 5);
    othersBuy(random, holder, purchases);
    tradeInTurns(random, holder, 1, {&kind, 1}, 3, {&kind, 1});
    othersBuy(random, holder, purchases / 10);
    shares.push_back(shareFreed(random, holder));
  }
  std::ranges::sort(shares);
  return shares;
}

}  // namespace

TEST_CASE("while outcomes are few, a sale frees exactly what is certain") {
  for (int seed = 0; seed < casesOr(80); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{seed % 4 == 0 ? randomScenarioMarket(random, 3, {.unresolved = 4})
                                : randomMarket(random, variedShape(random, 4))};
    for (int step = 0; step < 14; ++step) {
      if (!liveOneStep(random, holder)) continue;
      const double least = leastPayout(holder);
      CHECK(least >= -1e-9);
      CHECK(least <= 3e-6);
    }
  }
}

TEST_CASE("a pair's bound is never below its enumerated worst case") {
  for (int seed = 0; seed < casesOr(400); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, variedShape(random, 3 + random.below(6)))};
    for (int step = 0; step < 10; ++step) liveOneStep(random, holder);
    holder.sell(1);
    changeMarket(random, holder);
    const Roster& known = holder.now->roster();
    std::vector<Part> parts = pairsOf(onModels(holder.position).trades, 100);
    // The bound holds for legs that have nothing to do with each other, too.
    if (parts.size() > 1) parts.push_back({{parts[0].legs[0], parts[1].legs.back()}});
    for (const Part& part : parts) {
      if (!part.isPair()) continue;
      const double worst = worstLossFound(random, part.legs, known);
      CHECK(lossBound(part.legs, known, {seed % 3 * 0.1, -1e9}) >= worst - 1e-8);
    }
  }
}

TEST_CASE("the bound on a drag and its sale closes in on the enumerated worst case") {
  std::vector<double> slacks;
  for (int seed = 0; seed < casesOr(40); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, variedShape(random, 3 + random.below(7)))};
    const std::array kinds{BetKind::drag, BetKind::drag, BetKind::price};
    tradeInTurns(random, holder, 1, kinds, 2, kinds);
    const double stake = holder.position.paidIn.credits();
    if (holder.sell(1).sold == 0) continue;
    const std::vector<Leg> pair = holder.legs();
    const Roster& known = holder.now->roster();
    const double worst = worstLossFound(random, pair, known);
    slacks.push_back((lossBound(pair, known, {0.75, -1e9}) - worst) / stake);
    CHECK(slacks.back() >= -1e-9);
  }
  std::ranges::sort(slacks);
  CHECK(slacks[slacks.size() / 2] <= 0.05);
}

TEST_CASE("a pair that changes every curve is never bounded below its enumerated worst case") {
  for (int seed = 0; seed < casesOr(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, variedShape(random, 4 + random.below(5)))};
    tradeInTurns(random, holder, 1, std::array{BetKind::state}, 2, kEveryKind);
    if (holder.sell(1).sold == 0) continue;
    const Roster& known = holder.now->roster();
    CHECK(lossBound(holder.legs(), known, {seed % 2 * 0.1, -1e9}) >=
          worstLossFound(random, holder.legs(), known) - 1e-8);
  }
}

TEST_CASE("the bound on many legs at once is never below their enumerated worst case") {
  for (int seed = 0; seed < casesOr(400); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, variedShape(random, 3 + random.below(5)))};
    for (std::size_t steps = 3 + random.below(20); steps > 0; --steps) liveOneStep(random, holder);
    changeMarket(random, holder);
    std::vector<Leg> legs = holder.legs();
    if (legs.empty()) continue;
    // One leg alone leaves the least slack for an error to hide in.
    if (seed % 2 == 0) legs = {legs[random.below(legs.size())]};
    const Roster& known = holder.now->roster();
    const double worst = worstLossFound(random, legs, known);
    for (const double share : {0.0, 0.001, 0.01, 1.0}) {
      CHECK(summedLossBound(legs, known, share) >= worst - 1e-8);
    }
  }
}

TEST_CASE("the parts of a position add up to it in every outcome") {
  for (int seed = 0; seed < casesOr(100); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Holder holder{randomMarket(random, variedShape(random, 5))};
    for (int step = 0; step < 30; ++step) liveOneStep(random, holder);
    const Settlement end(randomOutcome(random, *holder.now));
    double difference = 0;
    for (const Leg& leg : holder.legs()) difference += end.payoff(leg);
    for (const Part& part : pairsOf(onModels(holder.position).trades, seed % 2 == 0 ? 100 : 2)) {
      for (const Leg& leg : part.legs) difference -= end.payoff(leg);
    }
    CHECK_NEAR(difference, 0, 1e-7);
  }
}

TEST_CASE("in a larger market, cash never exceeds the least payout that can be found") {
  for (int seed = 0; seed < casesOr(20); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const std::size_t unresolved = 22 + random.below(15);
    Holder holder{seed % 5 == 0 ? randomScenarioMarket(random, 3, {.unresolved = unresolved})
                                : randomMarket(random, variedShape(random, unresolved))};
    for (int step = 0; step < 14; ++step) liveOneStep(random, holder);
    if (holder.position.trades.empty()) continue;
    holder.sell(seed % 3 == 0 ? 0.5 : 1);
    changeMarket(random, holder);
    const Money left = holder.position.paidIn - freeCash(holder.position, *holder.now);
    CHECK((left - holder.charges()).credits() >=
          worstLossFound(random, holder.legs(), holder.now->roster()) - 1e-9);
  }
}

TEST_CASE("a sale frees most of the best possible cash beyond enumeration") {
  for (const int purchases : {0, 200}) {
    CAPTURE(purchases);
    CHECK(sharesFreed(BetKind::shift, 51, purchases).front() >= 0.95);
    CHECK(sharesFreed(BetKind::drag, 51, purchases)[4] >= 0.9);
    CHECK(sharesFreed(BetKind::price, 51, purchases)[4] >= 0.9);
  }
}

TEST_CASE("the sales that free least still free what the docs say") {
  const std::array moves{BetKind::drag, BetKind::price, BetKind::curve};
  // In percent, the median and the lower quartile over the markets of `lavex-bench selling`. Each
  // of
  // the holder's bets is followed by three of other people's.
  const auto quantiles = [](std::span<const BetKind> own, int bets) {
    constexpr std::size_t kUnresolved = 51;
    const std::array others{BetKind::drag, BetKind::news, BetKind::news, BetKind::price,
                            BetKind::curve};
    std::vector<double> shares;
    for (int seed = 0; shares.size() < 41; ++seed) {
      Random random(1000 * kUnresolved + seed);
      const std::size_t resolved = seed % 2 * (kUnresolved / 4);
      Holder holder{seed % 4 < 2
                        ? randomMarket(random, {kUnresolved, resolved})
                        : resolveLast(random, evenHolder(kUnresolved + resolved).now, resolved)};
      tradeInTurns(random, holder, bets, own, 3, others);
      const double staked = holder.position.paidIn.credits();
      const double cash = holder.sell(1).cash.credits();
      const double best = staked - holder.charges().credits() -
                          worstLossFound(random, holder.legs(), holder.now->roster());
      if (best > 0.01) shares.push_back(cash / best);
    }
    std::ranges::sort(shares);
    CHECK(shares.back() <= 1 + 1e-6);
    return std::pair(std::round(100 * shares[20]), std::round(100 * shares[10]));
  };
  const auto [ofFive, ofFiveLow] = quantiles(moves, 5);
  CHECK(ofFive >= 79);
  CHECK(ofFiveLow >= 70);
  const auto [ofState, ofStateLow] = quantiles(std::array{BetKind::state}, 1);
  CHECK(ofState >= 75);
  CHECK(ofStateLow >= 47);
}

TEST_CASE("a scenario bet of release 0.1 is netted on its own terms, given the closed questions") {
  for (int seed = 0; seed < casesOr(24); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const bool isSmall = seed % 4 != 0;
    Holder holder{randomScenarioMarket(random, 3, {.unresolved = isSmall ? 5U : 30U}, 2)};
    const Leg old{holder.now, holder.now->plan(randomDrag(random, *holder.now), 1).after, 100};
    const Money stake = Money::fromMicros(500'000'000);
    holder.position = {stake,
                       {{.leg = old,
                         .step = old.before->stepTo(*old.after),
                         .worstLoss = stake,
                         .charge = Money(),
                         .isConditional = true}}};
    holder.now = old.after;
    othersBet(holder, randomDrag(random, *holder.now));
    CHECK(holder.sell(1).cash > Money());
    double least = HUGE_VAL;
    for (int trial = 0; trial < 500; ++trial) {
      const Outcome outcome = randomOutcome(random, *holder.now);
      const Settlement end(outcome);
      const Settlement closed(Outcome(outcome.begin(), outcome.begin() + 2));
      least = std::min(least, end.payoff(old) - closed.payoff(old) + end.payoff(holder.legs()[1]));
    }
    least += (holder.position.paidIn - holder.charges()).credits();
    CHECK(least >= 0);
    if (isSmall) CHECK(least <= 3e-6);
  }
}

}  // namespace lavex::testing
