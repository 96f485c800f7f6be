#pragma once

#include <span>

#include "engine/families/continuous/curve_solver.h"
#include "engine/families/factors/belief.h"

// Parameter moves in a tilted market, as in engine/families/continuous/tilted_moves.h.
namespace lavex::factors {

using Solution = continuous::SolvedMove<Belief, Change>;

// `target` is in the units of Belief::latents().
Solution solveDrag(const Belief& belief, const Moments& target);

FixedPoint<Belief> solveRevisions(const Belief& belief, std::span<const Revision> revisions);
FixedPoint<Belief> solveConditional(const Belief& belief, const ConditionalMove& move);

}  // namespace lavex::factors
