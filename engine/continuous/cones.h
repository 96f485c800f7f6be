#pragma once

#include <limits>
#include <vector>

#include "engine/bounds/cells.h"
#include "engine/continuous/comparison.h"
#include "engine/continuous/envelope.h"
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

// The cones of a comparison in which few indicators changed, on a stretch of an envelope of the
// others.
class ConeMaker {
 public:
  ConeMaker(const Comparison& comparison, const Envelope& envelope, const Grid& grid);

  // One for each outcome of the changed indicators, in which the log ratio is exact.
  Cones pinned() const;
  // One for all outcomes.
  Cones lumped() const;
  // One for the outcome of the changed indicators that has the greatest ratio at this node.
  Cones pinnedAt(std::size_t node) const;

 private:
  struct Changed {
    std::size_t indicator = 0;
    RowCache::Table aboveTable;
    RowCache::Table belowTable;
    Rows above;
    Rows below;

    void pin(Cell& cell, std::size_t category) const;
  };

  const Comparison& comparison_;
  Grid grid_;
  // Without the changed indicators.
  Cell common_;
  std::vector<Changed> changed_;
};

// One cone for all outcomes, from the comparison's tables or, where they are too large, without.
Cones coneOfTables(const Comparison& comparison, const Grid& grid,
                   const Comparison::Tables& tables);
Cones coneWithoutTables(const Comparison& comparison, const Grid& grid, EnvelopeCache& cache);

}  // namespace lavex::continuous
