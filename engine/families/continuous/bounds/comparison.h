#pragma once

#include <cstddef>
#include <vector>

#include "engine/families/continuous/side.h"

namespace lavex::continuous {

// Two sides whose log ratio is to be bounded, and how they differ.
struct Comparison {
  const Side& numerator;
  const Side& denominator;
  // By indicator: those that are the same on both sides.
  std::vector<Response> common;
  std::vector<std::size_t> changed;
  // How many the unknown indicators have, up to 1e30.
  double outcomes = 1;
  std::size_t rows = 0;
  std::size_t commonBinned = 0;
  bool anyBinned = false;
  double step;

  Comparison(const Side& numerator, const Side& denominator);

  // Holds every outcome.
  Grid grid() const;
  bool fitsTable(const Grid& grid) const { return grid.count * rows <= kTableMax; }

  struct Tables {
    Mixture numerator;
    Mixture denominator;
  };
  Tables tabulate(const Grid& grid) const;
};

}  // namespace lavex::continuous
