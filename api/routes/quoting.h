#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "api/app/call.h"
#include "api/wire/moves.h"

// Where a bet's work runs. Everyday work on a small market takes less time than a change of thread.
namespace lavex::api {

inline bool isQuickToShow(const State& state, const Showing& showing) {
  constexpr std::size_t kSmallMarketMax = 128;
  return state.size() <= kSmallMarketMax && !showing.slip && showing.detail != Detail::full;
}

// Runs `work`, which shows a trade that is already priced.
inline void showTrade(Call& call, const State& state, const Showing& showing, Call::Work work) {
  isQuickToShow(state, showing) ? work() : call.compute(std::move(work));
}

// Stateless quotes of one size share a pace, so it must be a fair guess for all of them.
inline bool costsByItsSize(const State& state) {
  return state.family() != Family::factors &&
         std::ranges::all_of(state.roster(), [](const Indicator& indicator) {
           return indicator.isOpen() && indicator.answers.isYesNo();
         });
}

// Runs `work`, which prices `bet` and shows it.
inline void computeQuote(Call& call, const State& state, const PlaceBet& bet,
                         const Showing& showing, Call::Work work) {
  const bool everyday = std::holds_alternative<LatentMove>(bet.move) || buysShares(bet.move) ||
                        std::holds_alternative<PriceMove>(bet.move) ||
                        std::holds_alternative<WeightsMove>(bet.move);
  const bool hasPace = bet.market != 0 || costsByItsSize(state);
  // A budget takes a search, except for shares, whose cost has a formula.
  const bool searches = bet.budget && !buysShares(bet.move);
  if (!everyday || searches || !isQuickToShow(state, showing) || !hasPace) {
    return call.compute(std::move(work));
  }
  const std::size_t market = bet.market != 0 ? bet.market.value() : state.size();
  call.computeBriefly(market * std::variant_size_v<Move> + bet.move.index(), std::move(work));
}

}  // namespace lavex::api
