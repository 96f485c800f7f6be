#pragma once

#include <optional>

#include "engine/families/factors/tilted_moves.h"

namespace lavex::factors {

// State::plan(), for moves whose indicators are known to be open.
Landing planMove(const Belief& belief, const Move& move, double reach);

// `share` times the opposite of what `change` did to `before`, made from `now`. Neither has
// tilts, and the change is no `news`. It changes nothing where closed questions rule it out, and
// there is none where it would pass a limit.
std::optional<Change> planOpposite(const Belief& now, const Belief& before, const Change& change,
                                   double share);

}  // namespace lavex::factors
