#include "engine/families/continuous/bounds/comparison.h"

#include <algorithm>

namespace lavex::continuous {

Comparison::Comparison(const Side& numerator, const Side& denominator)
    : numerator(numerator),
      denominator(denominator),
      common(numerator.unknown),
      step(ladderStep(std::min(numerator.step(), denominator.step()))) {
  for (std::size_t i = 0; i < common.size(); ++i) {
    const Response& response = denominator.unknown[i];
    if (outcomes < 1e30 && response.isPresent()) outcomes *= response.categories;
    rows += response.categories;
    anyBinned |= response.isBinned();
    if (common[i] == response) {
      commonBinned += response.isBinned() ? 1 : 0;
    } else {
      changed.push_back(i);
      common[i] = {};
    }
  }
}

// Cutting the denominator short only loosens the bound, so it gets what the work limit leaves.
Grid Comparison::grid() const {
  const Span needed = numerator.support();
  const Span wanted = denominator.support();
  const double room = step * kTableMax / static_cast<double>(rows + 100);
  const double spare = std::max(room - needed.width(), 0.0) / 2;
  return Grid::covering(needed.hull({std::max(wanted.from, needed.from - spare),
                                     std::min(wanted.to, needed.to + spare)}),
                        step);
}

Comparison::Tables Comparison::tabulate(const Grid& grid) const {
  Mixture above = numerator.tabulate(grid, denominator);
  Mixture below = above;
  const std::vector<double> nodes = grid.nodes();
  below.logWeights = denominator.known.logWeights(nodes, grid.step);
  for (const std::size_t i : changed) denominator.unknown[i].fillRows(nodes, below.rows(i));
  return {std::move(above), std::move(below)};
}

}  // namespace lavex::continuous
