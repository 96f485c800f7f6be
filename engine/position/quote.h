#pragma once

#include <cstdint>
#include <optional>

#include "engine/model/shares.h"
#include "engine/position/market_maker.h"

// What bets and deposits cost. Pure functions of a state, so they can run on any thread.
namespace lavex {

// Why a trade did less than was asked. The order is stored data.
enum class Shortfall : std::uint8_t { none, closedQuestion, limit, cash };

struct Quote {
  Step step;
  StatePtr after;
  // All that the bet costs, which is the most that it can lose. For a parameter move, that is the
  // charge plus a proven bound on its leg's loss.
  Money stake;
  // The part of the move that was made: below 1 where the budget ran out.
  double reach = 1;
  // The part of the stake that is spent for good, and the part of that which is a surcharge.
  Money charge;
  Money surcharge;
  // For `buy` and `news`.
  std::optional<Shares> shares;
  // `limit` if the market could not go as far as was asked.
  Shortfall shortfall = Shortfall::none;
};

Quote quoteBet(const StatePtr& state, const MarketMaker& maker, const Move& move,
               std::optional<Money> budget = std::nullopt);
// The same, but it also stops where a surcharge would start. Nothing if that is at once.
std::optional<Quote> quoteWithoutSurcharge(const StatePtr& state, const MarketMaker& maker,
                                           const Move& move, Money budget);

}  // namespace lavex
