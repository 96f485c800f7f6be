#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <vector>

#include "engine/collateral/bounds/bracket.h"
#include "engine/collateral/bounds/cone.h"
#include "engine/model/mixture.h"

namespace lavex {

// A linear condition on outcomes: sign * (log f[node + 1] - log f[node]) >= least.
struct Cut {
  std::size_t node = 0;
  double sign = 1;
  double least = -std::numeric_limits<double>::infinity();
};

// A run of one indicator's categories.
struct Allowed {
  Category first = 0;
  Category count = 0;
};

// A set of outcomes, with a cone that holds for all of them.
struct Cell {
  // By indicator.
  std::vector<Allowed> allowed;
  // The latest cut of each sign. Earlier ones live on in the cone.
  std::array<Cut, 2> cuts;
  // The node at which `cone` starts.
  std::size_t offset = 0;
  Cone cone;
  double bound = 0;
  // Counted from `offset`.
  std::size_t peak = 0;

  // Takes on what boundCone() found, and drops the nodes without weight.
  void adopt(const ConeBound& found);
};

// In values of the rows that are narrowed.
struct CellWork {
  double usual = 0;
  // While the bound is far from any outcome found.
  double most = 0;
};

// Narrows what is `known` of log P_numerator(x) - log P_denominator(x) over the outcomes in
// `cells`, for two mixtures on the same equally spaced nodes. It splits the worst cell until the
// bound is close to an outcome that it has found, or the work is spent.
Bracket refineCells(const Mixture& numerator, const Mixture& denominator, std::vector<Cell> cells,
                    CellWork work, Bracket known);

}  // namespace lavex
