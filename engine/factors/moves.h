#pragma once

#include <optional>

#include "engine/factors/belief.h"

namespace lavex::factors {

// State::plan(), for moves whose indicators are known to be open.
Change planMove(const Belief& belief, const Move& move, double reach);

// `share` times the opposite of what `change` did to `before`, made from `now`. It changes nothing
// where closed questions rule it out, and there is none where it would pass a limit.
std::optional<Change> planOpposite(const Belief& now, const Belief& before, const Change& change,
                                   double share);

// The curve with this slope that shows `estimate`. Refuses one that is past a limit.
Curve curveShowing(const Posterior& posterior, const Answers& answers, const Vector& slope,
                   const Estimate& estimate);

}  // namespace lavex::factors
