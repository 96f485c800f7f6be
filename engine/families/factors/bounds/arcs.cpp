#include "engine/families/factors/bounds/arcs.h"

#include <algorithm>
#include <limits>
#include <map>

#include "engine/core/checkpoint.h"
#include "engine/families/factors/bounds/directions.h"

namespace lavex::factors {
namespace {

constexpr std::uint32_t kNoNode = std::numeric_limits<std::uint32_t>::max();

// For each node, its neighbour down and up each axis.
using Neighbours = std::vector<std::array<std::array<std::uint32_t, 2>, kAxes>>;

Neighbours neighboursIn(const Region& region, std::size_t count) {
  Neighbours neighbours(count, {{{kNoNode, kNoNode}, {kNoNode, kNoNode}, {kNoNode, kNoNode}}});
  const auto link = [&](std::size_t axis, std::uint32_t lower, std::uint32_t upper) {
    neighbours[lower][axis][1] = upper;
    neighbours[upper][axis][0] = lower;
  };
  std::map<std::pair<int, int>, std::pair<Row, std::uint32_t>> earlier;
  std::uint32_t start = 0;
  for (const Row& row : region.rows) {
    for (int at = row.first; at < row.last; ++at)
      link(0, start + at - row.first, start + at - row.first + 1);
    for (const auto& [axis, place] :
         {std::pair(1, std::pair(row.j - 1, row.k)), {2, {row.j, row.k - 1}}}) {
      const auto found = earlier.find(place);
      if (found == earlier.end()) continue;
      const auto& [other, otherStart] = found->second;
      for (int at = std::max(row.first, other.first); at <= std::min(row.last, other.last); ++at) {
        link(axis, otherStart + at - other.first, start + at - row.first);
      }
    }
    earlier[{row.j, row.k}] = {row, start};
    start += row.last - row.first + 1;
  }
  return neighbours;
}

// The range, over its answers, of the slope of one question's log likelihood.
class SlopeRange {
 public:
  struct Range {
    double centre = 0;
    double halfWidth = 0;
  };

  SlopeRange(const Response& response, const Lattice& lattice, double radius)
      : slope_(response.curve.slope),
        perStep_(lattice.axes * slope_),
        reach_(norm(slope_) * radius + kStep) {
    std::vector<double> heights;
    while (heights.size() * kStep < 2 * (reach_ + kStep))
      heights.push_back(heights.size() * kStep - reach_);
    std::vector<double> rows(response.categories * heights.size());
    response.along({1, response.curve.intercept}).fillRows(heights, rows);
    for (std::size_t k = 0; k + 1 < heights.size(); ++k) {
      double least = 0;
      double most = 0;
      for (std::size_t at = k; at < rows.size(); at += heights.size()) {
        least = std::min(least, (rows[at + 1] - rows[at]) / kStep);
        most = std::max(most, (rows[at + 1] - rows[at]) / kStep);
      }
      ranges_.push_back({(most + least) / 2, (most - least) / 2});
    }
  }

  // The question's slope per step along each axis of the lattice.
  const Vector& perStep() const { return perStep_; }
  Range at(const Vector& point) const {
    return ranges_[static_cast<std::size_t>((inner(slope_, point) + reach_) * (1 / kStep))];
  }

 private:
  static constexpr double kStep = 0.2;

  Vector slope_;
  Vector perStep_;
  double reach_;
  std::vector<Range> ranges_;
};

// The slope of the log weights along each axis, and whether the node has all its neighbours.
std::pair<Vector, bool> riseAt(std::uint32_t node, const Nodes& nodes, const Neighbours& neighbours,
                               std::size_t dimensions) {
  Vector slope{};
  bool isInside = true;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const auto [down, up] = neighbours[node][axis];
    const double rise = nodes.logWeights[up == kNoNode ? node : up] -
                        nodes.logWeights[down == kNoNode ? node : down];
    isInside = isInside && down != kNoNode && up != kNoNode;
    slope[axis] = down == kNoNode || up == kNoNode ? rise : rise / 2;
  }
  return {slope, isInside};
}

NodeArcs arcsAlong(const Vector& direction, std::uint32_t node, const Neighbours& neighbours) {
  NodeArcs out{node, {node, node, node}};
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    const std::uint32_t to = neighbours[node][axis][direction[axis] > 0 ? 1 : 0];
    if (to == kNoNode || !(std::abs(direction[axis]) > 0)) continue;
    out.to[axis] = to;
    out.shares[axis] = std::abs(direction[axis]);
  }
  return out;
}

struct PreferredArcs {
  // By node. They may form cycles.
  std::vector<NodeArcs> arcs;
  // Where the pull is weakest.
  std::uint32_t centre = 0;
};

PreferredArcs preferredArcsOf(const Region& region, const Nodes& nodes,
                              const Neighbours& neighbours, std::span<const Response> unknown,
                              std::size_t dimensions) {
  double radius = 0;
  for (const Vector& point : nodes.points) radius = std::max(radius, norm(point));
  std::vector<SlopeRange> ranges;
  std::vector<Vector> slopes;
  for (const Response& response : unknown) {
    if (!response.isPresent()) continue;
    slopes.push_back(ranges.emplace_back(response, region.lattice, radius).perStep());
  }
  PreferredArcs preferred;
  preferred.arcs.reserve(nodes.points.size());
  double weakest = std::numeric_limits<double>::infinity();
  std::vector<PerNode> halfWidths(ranges.size());
  std::array<PerNode, kAxes> pulls{};
  for (std::uint32_t first = 0; first < nodes.points.size(); first += kNodesPerBatch) {
    const std::size_t count = std::min(kNodesPerBatch, nodes.points.size() - first);
    for (std::uint32_t k = 0; k < count; ++k) {
      auto [pull, isInside] = riseAt(first + k, nodes, neighbours, dimensions);
      const Vector point = nodes.points[first + k];
      for (std::size_t i = 0; i < ranges.size(); ++i) {
        const SlopeRange::Range range = ranges[i].at(point);
        pull = pull + range.centre * slopes[i];
        halfWidths[i][k] = range.halfWidth;
      }
      for (std::size_t axis = 0; axis < kAxes; ++axis) pulls[axis][k] = pull[axis];
      if (isInside && norm(pull) < weakest) {
        weakest = norm(pull);
        preferred.centre = first + k;
      }
    }
    const auto [x, y, z] = bestDirections(pulls, slopes, halfWidths);
    for (std::uint32_t k = 0; k < count; ++k)
      preferred.arcs.push_back(arcsAlong({x[k], y[k], z[k]}, first + k, neighbours));
  }
  return preferred;
}

// Lays the arcs from the centre outwards. A node gets its preference once all that it sends to are
// laid. Where cycles hold everything up, the innermost node makes do with those that are.
class AcyclicOrder {
 public:
  AcyclicOrder(std::vector<NodeArcs> preferred, const Neighbours& neighbours)
      : preferred_(std::move(preferred)), neighbours_(neighbours), isLaid_(preferred_.size()) {
    laid_.reserve(preferred_.size());
  }

  std::vector<NodeArcs> order(std::uint32_t centre, std::span<const Vector> points) {
    std::vector<std::uint32_t> queue{centre};
    std::vector<std::uint32_t> inwards(preferred_.size(), kNoNode);
    inwards[centre] = centre;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::uint32_t node = queue[next];
      if (!isLaid_[node]) layWithDependants(node, inwards[node]);
      forEachNeighbour(node, [&](std::uint32_t other) {
        if (inwards[other] != kNoNode) return;
        inwards[other] = node;
        queue.push_back(other);
      });
    }
    // The tip of a thin region can touch the rest only at a corner.
    for (std::uint32_t node = 0; node < preferred_.size(); ++node) {
      if (isLaid_[node]) continue;
      layWithDependants(node, std::ranges::min(queue, {}, [&](std::uint32_t other) {
                          return norm(points[other] - points[node]);
                        }));
    }
    std::ranges::reverse(laid_);
    return std::move(laid_);
  }

 private:
  template <typename Visit>
  void forEachNeighbour(std::uint32_t node, const Visit& visit) const {
    checkpoint(32);
    for (const auto& pair : neighbours_[node]) {
      for (const std::uint32_t other : pair) {
        if (other != kNoNode) visit(other);
      }
    }
  }

  bool isReady(std::uint32_t node) const {
    const NodeArcs& preference = preferred_[node];
    return std::ranges::all_of(preference.to,
                               [&](std::uint32_t to) { return to == node || isLaid_[to]; });
  }

  void lay(std::uint32_t node, std::uint32_t fallback) {
    NodeArcs out = preferred_[node];
    double total = 0;
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      if (!isLaid_[out.to[axis]]) out.shares[axis] = 0;
      total += out.shares[axis];
    }
    if (total > 0) {
      for (double& share : out.shares) share /= total;
    } else if (fallback != node) {
      out = {node, {fallback, node, node}, {1, 0, 0}};
    }
    isLaid_[node] = true;
    laid_.push_back(out);
  }

  void layWithDependants(std::uint32_t first, std::uint32_t fallback) {
    std::size_t next = laid_.size();
    lay(first, fallback);
    for (; next < laid_.size(); ++next) {
      const std::uint32_t node = laid_[next].node;
      forEachNeighbour(node, [&](std::uint32_t other) {
        if (!isLaid_[other] && isReady(other)) lay(other, node);
      });
    }
  }

  std::vector<NodeArcs> preferred_;
  const Neighbours& neighbours_;
  std::vector<bool> isLaid_;
  std::vector<NodeArcs> laid_;
};

}  // namespace

std::vector<NodeArcs> arcsOf(const Region& region, const Nodes& nodes,
                             std::span<const Response> unknown, std::size_t dimensions) {
  const Neighbours neighbours = neighboursIn(region, nodes.points.size());
  PreferredArcs preferred = preferredArcsOf(region, nodes, neighbours, unknown, dimensions);
  return AcyclicOrder(std::move(preferred.arcs), neighbours).order(preferred.centre, nodes.points);
}

}  // namespace lavex::factors
