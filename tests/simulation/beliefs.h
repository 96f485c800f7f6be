#pragma once

#include <array>
#include <cstdint>

#include "engine/exchange/commands.h"
#include "tests/simulation/dice.h"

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
// Those that are small enough to enumerate every outcome. The exchange does that too, in a hurry or
// not, so only a sale in a `wide` market leaves anything for a late netting.
inline constexpr std::array kKinds{Kind::probit,    Kind::logit,   Kind::numeric, Kind::ordinary,
                                   Kind::scenarios, Kind::mixture, Kind::factors};

CreateMarket randomMarket(Dice& dice, Kind kind);
// A yes/no indicator that could join this state.
IndicatorDraft randomIndicator(Dice& dice, const State& state);
// Some are not allowed from this state.
Move randomMove(Dice& dice, const State& state);
Resolution randomResolution(Dice& dice, const Answers& answers);

}  // namespace lavex::simulation
