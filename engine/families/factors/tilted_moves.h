#pragma once

#include <span>

#include "engine/families/factors/belief.h"
#include "engine/numeric/broyden.h"

// Parameter moves in a tilted market, as in engine/families/continuous/tilted_moves.h.
namespace lavex::factors {

struct Landing {
  Change change;
  Belief after;
  bool lands = true;
};

// `target` is in the units of Belief::latents().
Landing landDrag(const Belief& belief, const Moments& target);

FixedPoint<Belief> landRevisions(const Belief& belief, std::span<const Revision> revisions);
FixedPoint<Belief> landConditional(const Belief& belief, const ConditionalMove& move);

}  // namespace lavex::factors
