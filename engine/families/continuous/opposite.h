#pragma once

#include <optional>

#include "engine/families/continuous/belief.h"

namespace lavex::continuous {

// `share` times the opposite of what `change` did to `before`, made from `now`. Neither has
// tilts, and the change is no `news`. It changes nothing where closed questions rule it out, and
// there is none where it would pass a limit.
std::optional<Change> planOpposite(const Belief& now, const Belief& before, const Change& change,
                                   double share);

// Whether the drag within one move from `before` to `after` left a curve stopped at a limit.
bool stopsAtLimit(const Parameters& before, const Parameters& after, Limits limits);

}  // namespace lavex::continuous
