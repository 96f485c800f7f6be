#include "engine/families/continuous/bounds/round_trip.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/collateral/bounds/coupling.h"
#include "engine/families/continuous/side.h"

namespace lavex::continuous {
namespace {

// Takes the coordinate `from` of some z to its coordinate `to`.
Frame between(const Frame& from, const Frame& to) {
  const double scale = to.scale / from.scale;
  return {to.shift - scale * from.shift, scale};
}

// Displacements count in whole nodes, so more of them than the integrals need are tighter.
double nodesWanted(double rows, BoundEffort effort) {
  constexpr double kFineShareMin = 0.1;
  constexpr double kFineValues = 5e4;
  constexpr double kFineNodesMax = 400;
  constexpr double kCoarseNodes = 64;
  return effort.share < kFineShareMin ? kCoarseNodes
                                      : std::min(kFineValues / (rows + 1), kFineNodesMax);
}

// One leg in the frame of its `near` end, the one that is compared with the other leg.
struct Ends {
  Side near;
  Side far;
  // From the coordinate of the shared grid to this leg's.
  Frame placement;

  Ends(const Parameters& nearEnd, const Parameters& farEnd, const Roster& known, Frame placement)
      : near(Side::of(nearEnd, nearEnd.frame, known)),
        far(Side::of(farEnd, coordinateLike(nearEnd, farEnd, known), known)),
        placement(placement) {
    near.unknown.resize(known.size());
    far.unknown.resize(known.size());
  }

  double step() const { return std::min(near.step(), far.step()) / placement.scale; }

  Span support() const {
    const Span own = near.support().hull(far.support());
    return {(own.from - placement.shift) / placement.scale,
            (own.to - placement.shift) / placement.scale};
  }

  Mixture tabulate(const Side& side, const Grid& grid, std::span<const int> categories) const {
    std::vector<double> nodes = grid.nodes();
    for (double& node : nodes) node = placement.shift + placement.scale * node;
    Mixture mixture(grid.count, categories);
    mixture.logWeights = side.known.logDensity(nodes);
    for (std::size_t i = 0; i < categories.size(); ++i) {
      if (categories[i] > 0) side.unknown[i].fillRows(nodes, mixture.rows(i));
    }
    return mixture;
  }
};

}  // namespace

double boundRoundTrip(const LegParameters& first, const LegParameters& second, const Roster& known,
                      BoundEffort effort) {
  if (first.liquidity < second.liquidity) return boundRoundTrip(second, first, known, effort);
  const Parameters& base = second.before;
  const Parameters& other = first.after;
  const Ends lower(base, second.after, known, {});
  const Ends upper(other, first.before, known,
                   base.size() <= other.size()
                       ? between(coordinateLike(base, other, known), other.frame)
                       : between(base.frame, coordinateLike(other, base, known)));
  std::vector<int> all(known.size());
  std::vector<int> changed(known.size());
  double rows = 0;
  for (std::size_t i = 0; i < known.size(); ++i) {
    all[i] = std::max(lower.near.unknown[i].categories, upper.near.unknown[i].categories);
    const bool stays = lower.near.unknown[i] == lower.far.unknown[i] &&
                       upper.near.unknown[i] == upper.far.unknown[i];
    changed[i] = stays ? 0 : all[i];
    rows += 2 * all[i] + 3 * changed[i];
  }
  const Span support = lower.support().hull(upper.support());
  const double step =
      std::min({lower.step(), upper.step(), support.width() / nodesWanted(rows, effort)});
  if (support.width() / step * (rows + 100) > 2 * kTableMax) {
    return std::numeric_limits<double>::infinity();
  }
  const Grid grid = Grid::covering(support, step);
  return second.liquidity *
         boundCoupledLegs(
             {upper.tabulate(upper.far, grid, changed), upper.tabulate(upper.near, grid, all),
              lower.tabulate(lower.near, grid, all), lower.tabulate(lower.far, grid, changed),
              first.liquidity / second.liquidity},
             effort.share, effort.enough / second.liquidity);
}

}  // namespace lavex::continuous
