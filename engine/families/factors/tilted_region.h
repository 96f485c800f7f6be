#pragma once

#include "engine/families/factors/lattice.h"

namespace lavex::factors {

// The nodes at which an integrand over z with tilts may be within `drop` of its peak, however many
// humps it has. The region's integral and peak are not filled in.
//
// Its log bends down no faster than the lattice's curvature. So inside a cell of side H, in that
// metric, it is at most dimensions * H^2 / 8 above the cell's highest corner. Starting from a few
// huge cells, only those with a high enough corner are halved.
Region tiltedRegionOf(const Integrand& integrand, const Lattice& lattice, double drop);

}  // namespace lavex::factors
