#pragma once

#include "engine/families/factors/tilted_moves.h"

namespace lavex::factors {

// State::plan(), for moves whose indicators are known to be open.
Solution planMove(const Belief& belief, const Move& move, double reach);

}  // namespace lavex::factors
