#include "engine/families/factors/lattice.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <queue>
#include <unordered_set>

#include "engine/core/checkpoint.h"
#include "engine/numeric/vector.h"

namespace lavex::factors {
namespace {

constexpr int kTileNodes = 8;
constexpr double kNowhere = -std::numeric_limits<double>::infinity();

// A tile's place along each axis. It holds kTileNodes nodes along the first.
using TilePlace = std::array<int, kAxes>;

struct Tile {
  TilePlace place;
  std::array<double, kTileNodes> ceiling{};
};

// Spreads from 0 to the neighbours of the highest tile, so it climbs to the peak and then floods
// outwards. The ceiling is concave, so once every tile at the frontier is low, so is all beyond.
class FloodFill {
 public:
  FloodFill(const Integrand& integrand, const Lattice& lattice, double drop, double radius,
            double visitsMax)
      : integrand_(integrand), lattice_(lattice), radius_(radius) {
    visit({});
    while (!frontier_.empty() && frontier_.top().first >= best_ - drop) {
      if (static_cast<double>(logs_.size()) > visitsMax) return;
      const TilePlace place = frontier_.top().second;
      frontier_.pop();
      for (std::size_t axis = 0; axis < integrand.dimensions(); ++axis) {
        for (const int side : {-1, 1}) {
          TilePlace next = place;
          next[axis] += side;
          visit(next);
        }
      }
    }
    least_ = best_ - drop;
    isComplete_ = true;
  }

  bool isComplete() const { return isComplete_; }

  Region region() const {
    std::map<std::pair<int, int>, Row> rows;
    for (const auto& [place, ceiling] : tiles_) {
      const auto matters = [&](double value) { return value >= least_; };
      const auto first = std::ranges::find_if(ceiling, matters);
      if (first == ceiling.end()) continue;
      const auto last = std::find_if(ceiling.rbegin(), ceiling.rend(), matters).base() - 1;
      const int start = place[0] * kTileNodes;
      const Row part{place[1], place[2], start + static_cast<int>(first - ceiling.begin()),
                     start + static_cast<int>(last - ceiling.begin())};
      Row& row = rows.try_emplace({part.k, part.j}, part).first->second;
      row.first = std::min(row.first, part.first);
      row.last = std::max(row.last, part.last);
    }
    Region region{lattice_, {}, logSumExp(logs_) + lattice_.logCell, peak_};
    for (const auto& [place, row] : rows) region.rows.push_back(row);
    return region;
  }

 private:
  void visit(const TilePlace& place) {
    constexpr std::int64_t kSpan = 1 << 21;
    if (!seen_.insert((place[2] * kSpan + place[1]) * kSpan + place[0]).second) return;
    checkpoint(256);
    std::array<double, kTileNodes> offsets{};
    std::iota(offsets.begin(), offsets.end(), place[0] * kTileNodes);
    const Vector origin = Row{place[1], place[2]}.origin(lattice_);
    Tile& tile = tiles_.emplace_back(Tile{place});
    logs_.resize(logs_.size() + kTileNodes);
    const std::span<double> logs = std::span(logs_).last(kTileNodes);
    integrand_.evaluate(origin, lattice_.axes[0], offsets, logs, tile.ceiling);
    for (int node = 0; node < kTileNodes; ++node) {
      const Vector point = origin + offsets[node] * lattice_.axes[0];
      if (inner(point, point) > radius_ * radius_) {
        tile.ceiling[node] = kNowhere;
      } else if (logs[node] > best_) {
        best_ = logs[node];
        peak_ = point;
      }
    }
    frontier_.emplace(std::ranges::max(tile.ceiling), place);
  }

  const Integrand& integrand_;
  const Lattice& lattice_;
  double radius_;
  double best_ = kNowhere;
  double least_ = kNowhere;
  bool isComplete_ = false;
  Vector peak_{};
  std::vector<Tile> tiles_;
  std::vector<double> logs_;
  std::unordered_set<std::int64_t> seen_;
  std::priority_queue<std::pair<double, TilePlace>> frontier_;
};

}  // namespace

// Gram and Schmidt's method, with the curvature as the inner product.
Lattice::Lattice(std::size_t dimensions, const Matrix& curvature, double spacing,
                 const Vector& normal)
    : spacing(spacing) {
  const auto size = [&](const Vector& vector) { return inner(vector, curvature * vector); };
  Vector next = inverse(curvature) * normal;
  Matrix rests = Matrix::identity();
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    axes[axis] = spacing / std::sqrt(size(next)) * next;
    for (Vector& rest : rests) {
      rest = rest - inner(rest, curvature * axes[axis]) / (spacing * spacing) * axes[axis];
    }
    next = std::ranges::max(std::span(rests).first(dimensions), {}, size);
  }
  logCell = std::log(std::abs(determinant(axes)));
}

std::vector<double> Row::offsets() const {
  std::vector<double> values(last - first + 1);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::size_t Region::nodes() const {
  std::size_t count = 0;
  for (const Row& row : rows) count += row.last - row.first + 1;
  return count;
}

Region regionOf(const Integrand& integrand, const Lattice& lattice, double drop) {
  constexpr double kNoLimit = std::numeric_limits<double>::infinity();
  return FloodFill(integrand, lattice, drop, kNoLimit, kNoLimit).region();
}

std::optional<Region> regionWithin(const Integrand& integrand, const Lattice& lattice, double drop,
                                   double radius, double nodesMax) {
  // The flood also visits its frontier.
  constexpr double kVisitsPerNode = 1.5;
  const FloodFill flood(integrand, lattice, drop, radius, kVisitsPerNode * nodesMax);
  if (!flood.isComplete()) return std::nullopt;
  Region region = flood.region();
  if (static_cast<double>(region.nodes()) > nodesMax) return std::nullopt;
  return region;
}

Nodes::Nodes(const Integrand& integrand, const Region& region) {
  points.reserve(region.nodes());
  logWeights.reserve(region.nodes());
  for (const Row& row : region.rows) add(integrand, region.lattice, row, row.offsets());
}

void Nodes::add(const Integrand& integrand, const Lattice& lattice, const Row& row,
                std::span<const double> offsets) {
  const Vector origin = row.origin(lattice);
  for (const double offset : offsets) points.push_back(origin + offset * lattice.axes[0]);
  logWeights.resize(points.size());
  const std::span<double> added = std::span(logWeights).last(offsets.size());
  integrand.evaluate(origin, lattice.axes[0], offsets, added);
  for (double& logWeight : added) logWeight += lattice.logCell;
}

}  // namespace lavex::factors
