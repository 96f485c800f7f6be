#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tools/bench/workload/random_markets.h"

// Seeded scenario markets and bets.
namespace lavex::workload {

// In half of the markets each scenario has its own unrelated estimates. In the others they are
// steps along one scale, so that the middle ones are hard to single out.
ModelTerms randomScenarioTerms(Random& random, std::size_t scenarios, const MarketShape& shape);

// `pending` of the unresolved questions are closed, some of them with a provisional answer.
StatePtr randomScenarioMarket(Random& random, std::size_t scenarios, const MarketShape& shape,
                              std::size_t pending = 0);

enum class ScenarioBet : std::uint8_t { weights, news, price, conditional, state, proposal };
inline constexpr int kScenarioBets = 6;
std::string_view nameOf(ScenarioBet kind);

// Tries moves of this kind until the market takes one.
Move randomScenarioMove(Random& random, const State& state, ScenarioBet kind);

}  // namespace lavex::workload
