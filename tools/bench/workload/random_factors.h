#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tools/bench/workload/random_markets.h"

// Seeded markets with several latents, and bets on them.
namespace lavex::workload {

// Correlations up to 0.8 and joint loadings from 0.3 to 0.85, of mixed signs. In a third of the
// markets each question follows one latent, in a third mostly one, and in a third any mix.
ModelTerms randomFactorTerms(Random& random, std::size_t factors, const MarketShape& shape);
StatePtr randomFactorMarket(Random& random, std::size_t factors, const MarketShape& shape);

// `held` shifts one latent alone, `tilt` changes the correlations, and `cloud` everything.
enum class FactorBet : std::uint8_t {
  shift,
  held,
  narrow,
  widen,
  tilt,
  cloud,
  news,
  price,
  loadings
};
inline constexpr int kFactorBets = 9;
std::string_view nameOf(FactorBet kind);

// Tries moves of this kind until the market takes one.
Move randomFactorMove(Random& random, const State& state, FactorBet kind);

}  // namespace lavex::workload
