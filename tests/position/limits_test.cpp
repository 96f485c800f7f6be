// The netting bounds at the limits of what a market allows, with no tolerance but their own margin.
#include <algorithm>

#include "engine/collateral/leg_loss.h"
#include "engine/numeric/normal.h"
#include "tests/position/holders.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::testing {
using namespace workload;
namespace {

double harshLoading(Random& random) {
  const std::array sizes{0.0, 0.99, std::pow(10, -random.uniform(1, 12)),
                         random.uniform(0.1, 0.99)};
  return random.sign() * sizes[random.below(sizes.size())];
}

StatePtr harshMarket(Random& random) {
  const std::size_t resolved = random.below(4);
  ModelTerms terms = randomTerms(random, {.unresolved = 3 + random.below(3),
                                          .resolved = resolved,
                                          .link = static_cast<Link>(random.below(2)),
                                          .binnedShare = random.chance(0.25) ? 0.3 : 0,
                                          .bins = 2});
  // A market opens with three loadings that count.
  for (std::size_t i = 3; i < terms.indicators.size(); ++i) {
    terms.indicators[i].forecast.loadings = {harshLoading(random)};
  }
  return resolveLast(random, openState(terms), resolved);
}

// A huge drag, a curve that flattens or flips, or a usual bet, and at times a tiny part of one.
Step harshStep(Random& random, const State& state) {
  const LatentView latent = state.view(Detail::prices).latents[0];
  const Move move = firstTaken(state, [&]() -> Move {
    const std::size_t kind = random.below(15);
    if (kind < 9 && static_cast<BetKind>(kind) != BetKind::news)
      return randomMove(random, state, static_cast<BetKind>(kind));
    if (kind < 12)
      return StateMove{{{anyOpen(random, state), {.loadings = {harshLoading(random)}}}}};
    return LatentMove{latent.mean + latent.sd * random.uniform(-10, 10),
                      latent.sd * std::exp(random.uniform(-2.5, 2.5))};
  });
  return state.plan(move, random.chance(0.3) ? std::pow(10, -random.uniform(0, 7)) : 1).step;
}

void checkBoundsOn(const std::vector<Leg>& pair, Random& random) {
  const State& now = *pair[1].after;
  const Roster& known = now.roster();
  const double worst = worstLossFound(random, pair, known);
  for (const double share : {0.0, 0.15}) {
    CAPTURE(share);
    CHECK(withMargin(lossBound(pair, known, {share, -1e9}), pair, known) >= worst);
    CHECK(summedLossOf(pair, known, share / 300) >= worst);
  }
}

}  // namespace

TEST_CASE("the bounds on two legs hold for flat and sharp curves, tiny bets and huge drags") {
  for (int seed = 0; seed < casesOr(150); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const StatePtr opening = harshMarket(random);
    const Step step = harshStep(random, *opening);
    const Leg bet{opening, opening->apply(step), 100};
    StatePtr now = bet.after->apply(harshStep(random, *bet.after));
    if (random.chance(0.2)) now = now->withIndicator({{}, {0.4, {harshLoading(random)}}});
    if (random.chance(0.2)) now = now->withStatus(0, Status::closed);
    const double liquidity = random.chance(0.7) ? 100 : 100 * std::exp(random.uniform(0, 6));
    const StatePtr sold = now->opposed(*opening, step, 100 / liquidity);
    if (sold) checkBoundsOn({bet, {now, sold, liquidity}}, random);
  }
}

TEST_CASE("the bounds on two legs hold where one of them all but flattens the only curve") {
  for (int seed = 0; seed < casesOr(20); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector states{openState({ContinuousTerms{}, {{{}, {0.95, {0}}}}})};
    for (const double loading : {-0.4, -0.4, -5e-8}) {
      const Move move = StateMove{{{0, {logistic(random.uniform(-3, 3)), {loading}}}}};
      states.push_back(states.back()->plan(move, 1).after);
    }
    checkBoundsOn({{states[0], states[1], 100}, {states[2], states[3], 100}}, random);
  }
}

TEST_CASE("stakes and sales stay safe where the parameters have drifted far from the display") {
  double leastLogChance = 0;
  for (int seed = 0; seed < casesOr(18); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto family = static_cast<Family>(seed % 3);
    // With 13 questions, a stake is a bound and no longer enumerated.
    const MarketShape shape{
        .unresolved = seed / 6 % 3 == 0 ? 6U : 13U,
        .resolved = random.below(2),
        .link = seed % 5 == 4 && family == Family::continuous ? Link::logit : Link::probit,
        .binnedShare = seed / 6 % 3 == 0 ? 0.3 : 0,
        .bins = 2};
    const int rounds = family == Family::factors ? 15 : (seed / 6 % 3 == 1 ? 30 : 400);
    Holder holder{drifted(random, marketOf(random, family, shape), rounds, seed / 3 % 2 == 0)};
    const Roster& known = holder.now->roster();
    for (const Category answer : {kNo, kYes}) {
      for (std::size_t i = 0; i < known.size() && family == Family::continuous; ++i) {
        Outcome alone(known.size(), kLeftOut);
        alone[i] = answer;
        leastLogChance = std::min(leastLogChance, holder.now->logProbability(alone));
      }
    }
    const auto worstOf = [&](std::span<const Leg> legs) {
      // Enumerating needs no table, and two latents can drift too far to have one.
      return known.size() < 8 ? bruteForceLoss(legs, known) : worstLossFound(random, legs, known);
    };
    for (int bet = 0; bet < 4; ++bet) {
      const std::size_t i = anyOpen(random, *holder.now);
      const Estimate shown = holder.now->view(Detail::prices).indicators[i].estimate;
      const Move move =
          bet % 2 == 0 ? randomDrag(random, *holder.now) : PriceMove{i, nudged(random, shown, 1)};
      Quote quote;
      if (refusalOf([&] { quote = quoteBet(holder.now, 100, move); }) != "not refused") continue;
      CHECK((quote.stake - quote.charge).credits() >=
            worstOf(std::array{Leg{holder.now, quote.after, 100}}));
      bet == 0 ? holder.bet(quote) : void(holder.now = quote.after);
    }
    if (holder.sell(1).sold == 0) continue;
    const std::vector<Leg> pair = holder.legs();
    const double worst = worstOf(pair);
    CHECK((holder.position.paidIn - holder.charges()).credits() >= worst);
    CHECK(withMargin(lossBound(pair, known, {0.15, -1e9}), pair, known) >= worst);
    for (const double share : {0.0, 0.1}) CHECK(summedLossOf(pair, known, share) >= worst);
  }
  // The hard limit of 40 sd is at -805.
  CHECK(leastLogChance < -750);
}

}  // namespace lavex::testing
