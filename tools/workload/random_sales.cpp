#include "tools/workload/random_sales.h"

#include <algorithm>

namespace lavex::workload {

void Holder::bet(const Quote& quote) {
  position.trades.push_back(
      {{now, quote.after, liquidity}, quote.step, quote.stake, 0, position.paidIn});
  position.paidIn += quote.stake;
  now = quote.after;
}

Sale Holder::sell(double fraction) {
  Sale sale = quoteSale(position, now, liquidity, fraction);
  if (sale.sold > 0) {
    position.trades.push_back(
        {{now, sale.after, liquidity}, sale.step, sale.worstLoss, sale.sold, position.paidIn});
  }
  position.paidIn -= sale.cash;
  now = sale.after;
  return sale;
}

std::vector<Leg> Holder::legs() const {
  std::vector<Leg> all(position.trades.size());
  std::ranges::transform(position.trades, all.begin(), &Trade::leg);
  return all;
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

}  // namespace lavex::workload
