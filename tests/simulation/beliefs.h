#pragma once

#include <array>
#include <cstdint>

#include "engine/exchange/commands.h"
#include "tests/simulation/random.h"

// Random markets and moves of each model family.
namespace lavex::simulation {

enum class Kind : std::uint8_t {
  probit,
  logit,
  numeric,
  ordinary,
  scenarios,
  mixture,
  factors,
  wide
};
// Those that are small enough to enumerate every outcome. The exchange does that too, so only a
// `wide` market is netted by bounds.
inline constexpr std::array kKinds{Kind::probit,    Kind::logit,   Kind::numeric, Kind::ordinary,
                                   Kind::scenarios, Kind::mixture, Kind::factors};

CreateMarket randomMarket(Random& random, Kind kind);
// A yes/no indicator that could join this state.
IndicatorDraft randomIndicator(Random& random, const State& state);
// Some are not allowed from this state.
Move randomMove(Random& random, const State& state, double liquidity);
// One that makes the provisional answers look wrong, or prepares that.
Move pushAgainstAnswers(Random& random, const State& state, double liquidity);
Resolution randomResolution(Random& random, const Answers& answers);

}  // namespace lavex::simulation
