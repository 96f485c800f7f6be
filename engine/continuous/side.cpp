#include "engine/continuous/side.h"

#include <algorithm>
#include <cmath>

#include "engine/numeric/median.h"

namespace lavex::continuous {
namespace {

// Priors further apart than this would need too wide a grid.
constexpr double kAlignedShiftMax = 40;
constexpr double kAlignedRatioMax = 50;

// The drag that is most like the change of the unresolved curves.
Frame likeliestDrag(const Parameters& before, const Parameters& after, const Roster& roster) {
  std::vector<Weighted> shifts;
  std::vector<Weighted> scales;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Curve from = before.inZ(i);
    const Curve to = after.inZ(i);
    if (roster[i].isFinal() || std::abs(from.slope) < 1e-3) continue;
    // A binned indicator is compared at its median, and in the units of its old residual.
    const double unit = before.answers(i).isYesNo() ? 1 : from.sharpness / to.sharpness;
    shifts.push_back({(to.intercept * unit - from.intercept) / from.slope, std::abs(from.slope)});
    scales.push_back({to.slope * unit / from.slope, std::abs(from.slope)});
  }
  if (shifts.empty()) return {};
  const double scale = weightedMedian(scales);
  if (scale <= 0) return {};
  return {std::clamp(weightedMedian(shifts), -kAlignedShiftMax, kAlignedShiftMax),
          std::clamp(scale, 1 / kAlignedRatioMax, kAlignedRatioMax)};
}

bool isMostlyAlike(const Side& before, const Side& after) {
  double balance = 0;
  std::size_t changed = 0;
  for (std::size_t i = 0; i < before.unknown.size(); ++i) {
    const bool alike = before.unknown[i] == after.unknown[i];
    balance += (alike ? 1 : -1) * std::abs(before.unknown[i].curve.slope);
    changed += alike ? 0 : 1;
  }
  const Frame& from = before.known.prior();
  const Frame& to = after.known.prior();
  return (changed <= 2 || balance >= 0) &&
         std::abs(to.shift - from.shift) <= kAlignedShiftMax * std::max(from.scale, to.scale);
}

}  // namespace

double Side::step() const {
  Roughness roughness = known.roughness();
  for (const Response& response : unknown) roughness.add(response.link, response.curve.slope);
  return roughness.step();
}

std::size_t Side::rows() const {
  std::size_t count = 0;
  for (const Response& response : unknown) count += response.categories;
  return count;
}

Mixture Side::tabulate(const Grid& grid, const Side& shape) const {
  std::vector<int> categories;
  for (const Response& response : shape.unknown) categories.push_back(response.categories);
  const std::vector<double> nodes = grid.nodes();
  Mixture mixture(grid.count, categories);
  mixture.logWeights = known.logWeights(nodes, grid.step);
  for (std::size_t i = 0; i < unknown.size(); ++i) unknown[i].fillRows(nodes, mixture.rows(i));
  return mixture;
}

std::pair<Side, Side> alignedSides(const Parameters& before, const Parameters& after,
                                   const Roster& roster) {
  std::pair sides(Side::of(before, before.frame, roster), Side::of(after, after.frame, roster));
  if (!isMostlyAlike(sides.first, sides.second)) {
    sides.second = Side::of(after, before.frame.then(likeliestDrag(before, after, roster)), roster);
  }
  return sides;
}

}  // namespace lavex::continuous
