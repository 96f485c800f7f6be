#pragma once

#include <span>

#include "engine/families/continuous/belief.h"
#include "engine/families/continuous/curve_solver.h"

// Parameter moves in a tilted market. Each is solved so that the display lands where it was asked,
// or as near as it can.
namespace lavex::continuous {

using Solution = SolvedMove<Belief, Change>;

// `target` counts from the opening mean.
Solution solveDrag(const Belief& belief, Spread target);

// These give the belief with the curves that were found, and have checked their arguments.
FixedPoint<Belief> solveRevisions(const Belief& belief, std::span<const Revision> revisions);
// The levels are at 2 sd below and above the latent's mean. A binned question keeps its sharpness.
FixedPoint<Belief> solveHandles(const Belief& belief, std::size_t indicator, const Level& low,
                                const Level& high);
FixedPoint<Belief> solveConditional(const Belief& belief, const ConditionalMove& move);

}  // namespace lavex::continuous
