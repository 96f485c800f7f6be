#include "engine/families/continuous/bounds/cones.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/families/continuous/bounds/row_limits.h"
#include "engine/numeric/vector.h"

namespace lavex::continuous {
namespace {

// Allows for whichever of these rows is worst, node by node.
void addRows(Cone& cone, const Rows& above, const Rows& below) {
  addStepLimits(above, 1, cone.lo, cone.hi);
  addLargestDifferences(above, below, cone.logRatio);
}

// All outcomes, with a cone that is still to be filled.
Cell wholeCell(const Comparison& comparison, const Grid& grid) {
  Cell cell{.allowed = std::vector<Allowed>(comparison.common.size()),
            .cone = {std::vector<double>(grid.count - 1), std::vector<double>(grid.count - 1),
                     std::vector<double>(grid.count)}};
  for (std::size_t i = 0; i < cell.allowed.size(); ++i) {
    cell.allowed[i].count = static_cast<Category>(comparison.denominator.unknown[i].categories);
  }
  return cell;
}

// One of the envelope's tables, cut down to `grid`.
Rows rowsOn(const RowCache::Table& table, const Envelope& envelope, const Grid& grid) {
  return Rows::of(*table, envelope.grid.count)
      .stretch(grid.first - envelope.grid.first, grid.count);
}

// All outcomes, with the cone of what is known and of the envelope's members.
Cell envelopeCell(const Comparison& comparison, const Envelope& envelope, const Grid& grid) {
  Cell cell = wholeCell(comparison, grid);
  const auto from = grid.first - envelope.grid.first;
  std::copy_n(envelope.lo.begin() + from, grid.count - 1, cell.cone.lo.begin());
  std::copy_n(envelope.hi.begin() + from, grid.count - 1, cell.cone.hi.begin());
  const RowCache::Table above = envelope.tables->logDensity(comparison.numerator.known);
  const RowCache::Table below = envelope.tables->logDensity(comparison.denominator.known);
  addRows(cell.cone, rowsOn(above, envelope, grid), rowsOn(below, envelope, grid));
  return cell;
}

// A cell whose ratio stays below another's extreme at every node cannot be the worst.
Cones bounded(const Comparison& comparison, const Grid& grid, std::vector<Cell> cells) {
  Cones cones{grid, std::move(cells)};
  for (Cell& cell : cones.cells) cell.bound = maximum(cell.cone.logRatio);
  std::ranges::sort(cones.cells, std::greater(), &Cell::bound);
  for (Cell& cell : cones.cells) {
    if (comparison.anyBinned && cell.bound <= cones.extreme) break;
    const ConeBound found =
        boundCone(cell.cone, cones.extreme, std::numeric_limits<double>::infinity());
    cell.adopt(found);
    cones.bound = std::max(cones.bound, found.bound);
    cones.extreme = std::max(cones.extreme, found.extreme);
    cones.contained &= found.contained;
  }
  return cones;
}

Cones bounded(const Comparison& comparison, const Grid& grid, Cell cell) {
  std::vector<Cell> cells;
  cells.push_back(std::move(cell));
  return bounded(comparison, grid, std::move(cells));
}

}  // namespace

bool Cones::isWorstAtExtreme() const { return bound <= extreme + 1e-11 * (1 + std::abs(extreme)); }

Cones pinnedCones(const Comparison& comparison, const Envelope& envelope, const Grid& grid) {
  std::size_t outcomes = 1;
  for (const std::size_t i : comparison.changed) {
    outcomes *= comparison.denominator.unknown[i].categories;
  }
  std::vector<Cell> cells(outcomes, envelopeCell(comparison, envelope, grid));
  std::size_t stride = 1;
  for (const std::size_t i : comparison.changed) {
    const Response& after = comparison.denominator.unknown[i];
    const auto above = envelope.tables->rows(comparison.numerator.unknown[i], after.categories);
    const auto below = envelope.tables->rows(after, after.categories);
    for (std::size_t outcome = 0; outcome < outcomes; ++outcome) {
      const std::size_t category = outcome / stride % after.categories;
      cells[outcome].allowed[i] = {static_cast<Category>(category), 1};
      addRows(cells[outcome].cone, rowsOn(above, envelope, grid).only(category),
              rowsOn(below, envelope, grid).only(category));
    }
    stride *= after.categories;
  }
  return bounded(comparison, grid, std::move(cells));
}

Cones coneOfTables(const Comparison& comparison, const Grid& grid,
                   const Comparison::Tables& tables) {
  Cell cell = wholeCell(comparison, grid);
  addRows(cell.cone, Rows::of(tables.numerator.logWeights, grid.count),
          Rows::of(tables.denominator.logWeights, grid.count));
  for (std::size_t i = 0; i < cell.allowed.size(); ++i) {
    if (cell.allowed[i].count == 0) continue;
    addRows(cell.cone, rowsOf(tables.numerator, i), rowsOf(tables.denominator, i));
  }
  return bounded(comparison, grid, std::move(cell));
}

Cones coneWithoutTables(const Comparison& comparison, const Grid& grid, EnvelopeCache& cache) {
  const std::vector<Response>& before = comparison.numerator.unknown;
  Cell cell = envelopeCell(comparison, *cache.covering(before, grid), grid);
  for (const std::size_t i : comparison.changed) {
    addRatioLimits(before[i], comparison.denominator.unknown[i], grid, cell.cone.logRatio);
  }
  return bounded(comparison, grid, std::move(cell));
}

}  // namespace lavex::continuous
