#include "engine/families/factors/tilted_region.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/numeric/vector.h"

namespace lavex::factors {
namespace {

// Some of the nodes whose indices are multiples of `stride`. The rows count in those multiples.
struct Level {
  int stride = 1;
  std::vector<Row> rows;
};

// Every factor is at most 1, so nothing matters where the prior alone is too low.
Level coarsestLevel(const Integrand& integrand, const Lattice& lattice, double drop) {
  constexpr double kCellsMax = 2;
  std::array<double, 1> atCentre{};
  integrand.evaluate({}, {}, std::array{0.0}, atCentre);
  const double radius = std::sqrt(2 * (drop - atCentre[0]));
  const Matrix toIndices = inverse(transposed(lattice.axes));
  std::array<double, kAxes> extents{};
  for (std::size_t axis = 0; axis < integrand.dimensions(); ++axis) {
    extents[axis] = radius * norm(toIndices[axis]);
  }
  Level level;
  while (level.stride * kCellsMax < std::ranges::max(extents)) level.stride *= 2;
  const auto cells = [&](std::size_t axis) {
    return static_cast<int>(std::ceil(extents[axis] / level.stride));
  };
  for (int k = -cells(2); k <= cells(2); ++k) {
    for (int j = -cells(1); j <= cells(1); ++j) level.rows.push_back({j, k, -cells(0), cells(0)});
  }
  return level;
}

// The next level's nodes around those of this one that are within `drop` of its highest.
Level halved(const Integrand& integrand, const Lattice& lattice, const Level& level, double drop) {
  std::vector<double> logs;
  for (const Row& row : level.rows) {
    const std::vector<double> offsets = row.offsets();
    logs.resize(logs.size() + offsets.size());
    integrand.evaluate(level.stride * row.origin(lattice), level.stride * lattice.axes[0], offsets,
                       std::span(logs).last(offsets.size()));
  }
  const auto matters = [least = maximum(logs) - drop](double log) { return log >= least; };
  const int depth = integrand.dimensions() == kAxes ? 1 : 0;
  std::map<std::pair<int, int>, Row> rows;
  std::span<const double> rest = logs;
  for (const Row& row : level.rows) {
    const std::span<const double> own = rest.first(row.last - row.first + 1);
    rest = rest.subspan(own.size());
    const int before = static_cast<int>(std::ranges::find_if(own, matters) - own.begin());
    if (before == std::ssize(own)) continue;
    const int after =
        static_cast<int>(std::find_if(own.rbegin(), own.rend(), matters) - own.rbegin());
    for (int k = 2 * row.k - depth; k <= 2 * row.k + depth; ++k) {
      for (int j = 2 * row.j - 1; j <= 2 * row.j + 1; ++j) {
        const Row part{j, k, 2 * (row.first + before) - 1, 2 * (row.last - after) + 1};
        Row& whole = rows.try_emplace({k, j}, part).first->second;
        whole.first = std::min(whole.first, part.first);
        whole.last = std::max(whole.last, part.last);
      }
    }
  }
  Level next{level.stride / 2};
  for (const auto& [place, row] : rows) next.rows.push_back(row);
  return next;
}

}  // namespace

Region tiltedRegionOf(const Integrand& integrand, const Lattice& lattice, double drop) {
  Level level = coarsestLevel(integrand, lattice, drop);
  while (level.stride > 1) {
    // This level's allowance and those of all finer ones, each a quarter of the one before.
    const double side = level.stride * lattice.spacing;
    const double allowance =
        4.0 / 3 * static_cast<double>(integrand.dimensions()) * side * side / 8;
    level = halved(integrand, lattice, level, drop + allowance);
  }
  return {lattice, std::move(level.rows)};
}

}  // namespace lavex::factors
