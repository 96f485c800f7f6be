#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/core/cached.h"
#include "engine/families/factors/integrand.h"

// The trapezoid rule in two or three dimensions. docs/contributors/factor-bounds.md has its error.
namespace lavex::factors {

struct Accuracy {
  // Between nodes, in units of the narrowest that the integrand can be.
  double spacing;
  // Nodes this far below the peak, in logs, are left out.
  double drop;
};

// Relative errors of about 4e-12, 2e-8, 1e-7 and 1e-5.
inline constexpr Accuracy kPayoffAccuracy{0.84, 28};
inline constexpr Accuracy kPriceAccuracy{1, 21};
inline constexpr Accuracy kAnalysisAccuracy{1.05, 22};
inline constexpr Accuracy kBoundAccuracy{1.2, 15};

// Nodes at whole multiples of three axes.
struct Lattice {
  // Fine enough for this curvature. Only the first axis crosses the planes that are square to
  // `normal`.
  Lattice(std::size_t dimensions, const Matrix& curvature, double spacing,
          const Vector& normal = Vector::unit(0));

  Matrix axes = Matrix::identity();
  double spacing;
  double logCell = 0;
};

// The nodes from `first` to `last` along the first axis, at `j` and `k` along the others.
struct Row {
  int j = 0;
  int k = 0;
  int first = 0;
  int last = 0;

  Vector origin(const Lattice& lattice) const { return j * lattice.axes[1] + k * lattice.axes[2]; }
  std::vector<double> offsets() const;
};

// Where an integrand matters.
struct Region {
  Lattice lattice;
  // In order of k, then j.
  std::vector<Row> rows;
  double logIntegral = 0;
  Vector peak{};

  std::size_t nodes() const;
};

// The nodes at which an integrand without tilts may be within `drop` of its peak.
Region regionOf(const Integrand& integrand, const Lattice& lattice, double drop);
// Those within `radius` of 0. Nothing, and soon, if there are more than `nodesMax`.
std::optional<Region> regionWithin(const Integrand& integrand, const Lattice& lattice, double drop,
                                   double radius, double nodesMax);

// A quadrature rule.
struct Nodes {
  std::vector<Vector> points;
  std::vector<double> logWeights;

  Nodes() = default;
  Nodes(const Integrand& integrand, const Region& region);
  // Adds nodes at these offsets along a row, each with the weight of one cell.
  void add(const Integrand& integrand, const Lattice& lattice, const Row& row,
           std::span<const double> offsets);
};

inline std::size_t bytesOf(const Nodes& nodes) {
  return lavex::bytesOf(nodes.points) + lavex::bytesOf(nodes.logWeights);
}

}  // namespace lavex::factors
