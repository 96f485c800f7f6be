#include "tools/workload/random_sales.h"

#include <algorithm>

#include "engine/model/families.h"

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
