#pragma once

#include <vector>

#include "tools/bot/worlds.h"

namespace lavex::bot {

// The directions worth betting in, for someone whose belief is the market after `belief`.
//
// A stake covers the worst case, which grows with every question moved. So with little to stake,
// a drag or a move of the few most mispriced questions can beat a part of the whole move.
std::vector<Move> candidateMoves(const State& market, const StateMove& belief,
                                 const State& believed, const Worlds& worlds);

}  // namespace lavex::bot
