#pragma once

#include "engine/continuous/belief.h"
#include "engine/model/revisions.h"

namespace lavex::continuous {

// State::plan(), for moves whose indicators are known to be open.
Change planMove(const Belief& belief, const Move& move, double reach);

// visitRevisions(), after refusing a move that is empty or has weights.
void forEachRevision(const StateMove& move,
                     const std::function<void(std::size_t, const Forecast&)>& visit);

}  // namespace lavex::continuous
