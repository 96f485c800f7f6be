#pragma once

#include <limits>
#include <vector>

#include "engine/collateral/bounds/cells.h"
#include "engine/families/continuous/bounds/comparison.h"
#include "engine/families/continuous/bounds/envelope.h"
#include "engine/numeric/rows.h"

namespace lavex::continuous {

// Cells on one grid, each with its cone bounded.
struct Cones {
  Grid grid;
  std::vector<Cell> cells;
  double bound = -std::numeric_limits<double>::infinity();
  // The best of the cones' extremes.
  double extreme = -std::numeric_limits<double>::infinity();
  // Whether every cone's weight dies out within the grid.
  bool contained = true;

  bool isWorstAtExtreme() const;
};

// For a comparison in which few indicators changed, on a stretch of an envelope of the others: one
// cone for each outcome of those few, in which the log ratio is exact.
Cones pinnedCones(const Comparison& comparison, const Envelope& envelope, const Grid& grid);

// One cone for all outcomes, from the comparison's tables or, where they are too large, without.
Cones coneOfTables(const Comparison& comparison, const Grid& grid,
                   const Comparison::Tables& tables);
Cones coneWithoutTables(const Comparison& comparison, const Grid& grid, EnvelopeCache& cache);

}  // namespace lavex::continuous
