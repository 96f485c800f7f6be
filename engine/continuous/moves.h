#pragma once

#include "engine/continuous/belief.h"
#include "engine/model/move.h"

namespace lavex::continuous {

// State::plan(), for moves whose indicators are known to be open.
Change planMove(const Belief& belief, const Move& move, double reach);

}  // namespace lavex::continuous
