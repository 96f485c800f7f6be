#pragma once

#include <algorithm>
#include <cstddef>

#include "api/app/call.h"
#include "api/wire/moves.h"

namespace lavex::api {

// Runs `work`, which prices or shows `bet`. An everyday bet on a small market may stay on the
// network thread; anything that could take long goes to a worker.
inline void computeBet(Call& call, const State& state, const PlaceBet& bet, const Showing& showing,
                       Call::Work work) {
  constexpr std::size_t kSmallMarketMax = 128;
  const bool everyday =
      std::holds_alternative<LatentMove>(bet.move) || std::holds_alternative<NewsMove>(bet.move) ||
      std::holds_alternative<PriceMove>(bet.move) || std::holds_alternative<WeightsMove>(bet.move);
  if (!everyday || bet.budget || showing.slip || showing.detail == Detail::full ||
      state.size() > kSmallMarketMax) {
    return call.compute(std::move(work));
  }
  const std::size_t market = bet.market != 0 ? bet.market : state.size();
  call.computeBriefly(market * std::variant_size_v<Move> + bet.move.index(), std::move(work));
}

}  // namespace lavex::api
