#include "tools/bench/workload/random_sales.h"

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/numeric/normal.h"

namespace lavex::workload {

void Holder::bet(const Quote& quote) {
  position.add(now, liquidity, quote);
  now = quote.after;
}

Sale Holder::sell(double fraction) {
  Sale sale = quoteSale(position, now, liquidity, fraction);
  position.add(now, liquidity, sale);
  now = sale.after;
  return sale;
}

std::vector<Leg> Holder::legs() const {
  std::vector<Leg> all(position.trades.size());
  std::ranges::transform(position.trades, all.begin(), &Trade::leg);
  return all;
}

Money Holder::charges() const {
  Money sum;
  for (const Trade& trade : position.trades) sum += trade.charge.value();
  return sum;
}

void tradeInTurns(Random& random, Holder& holder, int count, std::span<const BetKind> own,
                  int othersEach, std::span<const BetKind> others) {
  const auto anyOf = [&](std::span<const BetKind> kinds) {
    return randomBet(random, holder.now, kinds[random.below(kinds.size())], holder.liquidity);
  };
  for (int turn = 0; turn < count; ++turn) {
    holder.bet(anyOf(own));
    for (int other = 0; other < othersEach; ++other) holder.now = anyOf(others).after;
  }
}

StatePtr drifted(Random& random, StatePtr state, int rounds, bool byDrags) {
  const View opening = state->view(Detail::prices);
  const auto make = [&state](const Move& move) {
    try {
      state = buysShares(move) ? quoteBet(state, 100, move).after : state->plan(move, 1).after;
    } catch (const Refusal&) {
      return;
    }
  };
  std::vector<Estimate> wanted;
  for (const IndicatorView& indicator : opening.indicators) {
    const bool agrees = byDrags && !indicator.loadings.empty();
    const double side = agrees ? std::copysign(1, indicator.loadings[0]) : random.sign();
    if (const Range* range = std::get_if<Range>(&indicator.estimate)) {
      const double by = side * (range->high - range->low) / 4;
      wanted.emplace_back(Range{range->median + by, range->low + by, range->high + by});
    } else {
      const double from = logOdds(std::get<double>(indicator.estimate));
      wanted.emplace_back(logistic(std::clamp(from + side * random.uniform(1, 3), -13.0, 13.0)));
    }
  }
  std::vector<double> weights;
  weights.reserve(opening.scenarios.size());
  for (const ScenarioView& scenario : opening.scenarios) weights.push_back(scenario.weight);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < state->size(); ++i) {
      make(NewsMove{i, wanted[i]});
      if (!byDrags) make(PriceMove{i, opening.indicators[i].estimate});
    }
    if (!byDrags) continue;
    make(weights.empty() ? Move(LatentMove{opening.latents[0].mean, opening.latents[0].sd})
                         : WeightsMove{weights});
  }
  return state;
}

Holder busyHolder(Random& random, std::size_t indicators, std::size_t resolved, int bets) {
  Holder holder{resolveLast(random, openState(evenTerms(indicators)), resolved)};
  const View opening = holder.now->view(Detail::prices);
  const LatentView& latent = opening.latents[0];
  for (int turn = 0; turn < 2 * bets; ++turn) {
    const std::size_t i = random.below(indicators - resolved);
    const Move move = random.chance(0.5)
                          ? Move(LatentMove{latent.mean + latent.sd * random.uniform(-0.3, 0.3),
                                            latent.sd * random.uniform(0.9, 1.1)})
                          : PriceMove{i, nudged(random, opening.indicators[i].estimate, 0.3)};
    const Quote quote = quoteBet(holder.now, holder.liquidity, move);
    if (turn % 2 == 0) holder.bet(quote);
    holder.now = quote.after;
  }
  return holder;
}

}  // namespace lavex::workload
