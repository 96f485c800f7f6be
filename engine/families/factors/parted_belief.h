#pragma once

#include "engine/families/factors/posterior.h"

namespace lavex::factors {

// A posterior's nodes inside a slab, and outside it.
struct PartedBelief {
  // Fine enough for this much more curvature. Refuses a part too unlikely to integrate.
  PartedBelief(const Posterior& z, const Slab& slab, const Matrix& bend);

  Nodes given;
  Nodes otherwise;
};

}  // namespace lavex::factors
