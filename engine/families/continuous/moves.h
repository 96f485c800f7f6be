#pragma once

#include <functional>

#include "engine/families/continuous/tilted_moves.h"

namespace lavex::continuous {

// State::plan(), for moves whose indicators are known to be open.
Solution planMove(const Belief& belief, const Move& move, double reach);

// visitRevisions(), after refusing a move that is empty or has weights.
void forEachRevision(const StateMove& move,
                     const std::function<void(std::size_t, const Forecast&)>& visit);

// Refuses what no question of this kind can be given.
void requireEstimate(const Answers& answers, const Forecast& forecast);

}  // namespace lavex::continuous
