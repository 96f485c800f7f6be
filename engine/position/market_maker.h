#pragma once

#include <limits>
#include <optional>

#include "engine/core/money.h"
#include "engine/model/state.h"

// The market maker's cost function, which every trade pays. With L the liquidity, and Z_F the same
// as Z but with only the final answers as evidence, a trade is charged
//
//   K = max(L * (log Z' - log Z),  L * log Z_F' - backing)
//
// and adds K to the backing. The first term is the logarithmic market scoring rule's. The second
// only counts while an answer is provisional, and keeps the pot safe if that is corrected.
namespace lavex {

inline constexpr double kLiquidityMin = 0.001;
inline constexpr double kLiquidityMax = 1e7;
// Per unit of liquidity: the room that a deposit buys for trading against provisional answers.
inline constexpr double kRoomPerLiquidity = 2;

struct MarketMaker {
  MarketMaker(double liquidity, std::optional<Money> backing = std::nullopt)
      : liquidity(liquidity), backing(backing) {}

  double liquidity;
  // What its deposits have added, plus every charge. Without it there is taken to be no room.
  std::optional<Money> backing;

  // backing - L * log Z_F, in credits.
  double room(const State& state) const;
  // After a trade with this charge.
  MarketMaker charged(Money charge) const {
    return {liquidity, backing ? std::optional(*backing + charge) : std::nullopt};
  }
};

struct Charge {
  // K, rounded up.
  Money amount;
  // The second term less the first, in credits: above 0 it is a surcharge.
  double excess = -std::numeric_limits<double>::infinity();
};

Charge chargeFor(const MarketMaker& maker, const State& before, const State& after);

}  // namespace lavex
