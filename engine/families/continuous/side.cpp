#include "engine/families/continuous/side.h"

#include <algorithm>
#include <cmath>

namespace lavex::continuous {
namespace {

// Priors further apart than this would need too wide a grid.
constexpr double kAlignedShiftMax = 40;
constexpr double kAlignedRatioMax = 50;

// The drag that comes closest to the change of the unresolved curves, by least squares. Under it
// the two posteriors of any outcome nearly coincide, which is what cell bounds need.
Frame closestDrag(const Parameters& before, const Parameters& after, const Roster& roster) {
  double information = 0;
  Frame sums{0, 0};
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (roster[i].isDetermined()) continue;
    const Curve from = before.inZ(i);
    const Curve to = after.inZ(i);
    // A binned indicator is compared in the units of its old residual.
    const double unit = before.answers(i).isYesNo() ? 1 : from.sharpness / to.sharpness;
    information += from.slope * from.slope;
    sums.shift += from.slope * (to.intercept * unit - from.intercept);
    sums.scale += from.slope * to.slope * unit;
  }
  if (information < 1e-6 || sums.scale <= 0) return {};
  return {std::clamp(sums.shift / information, -kAlignedShiftMax, kAlignedShiftMax),
          std::clamp(sums.scale / information, 1 / kAlignedRatioMax, kAlignedRatioMax)};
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
  categories.reserve(shape.unknown.size());
  for (const Response& response : shape.unknown) categories.push_back(response.categories);
  const std::vector<double> nodes = grid.nodes();
  Mixture mixture(grid.count, categories);
  mixture.logWeights = known.logWeights(nodes, grid.step);
  for (std::size_t i = 0; i < unknown.size(); ++i) unknown[i].fillRows(nodes, mixture.rows(i));
  return mixture;
}

bool differInFew(const Side& numerator, const Side& denominator) {
  constexpr std::size_t kOutcomesMax = 16;
  std::size_t changed = 0;
  std::size_t outcomes = 1;
  for (std::size_t i = 0; i < denominator.unknown.size(); ++i) {
    if (numerator.unknown[i] == denominator.unknown[i]) continue;
    outcomes *= denominator.unknown[i].categories;
    if (++changed > 1 && outcomes > kOutcomesMax) return false;
  }
  return true;
}

std::vector<Frame> alignments(const Parameters& before, const Parameters& after,
                              const Roster& roster) {
  constexpr int kSmallRows = 400;
  std::vector<Frame> frames{before.frame.then(closestDrag(before, after, roster))};
  int rows = 0;
  bool anyBinned = false;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (roster[i].isDetermined()) continue;
    rows += before.answers(i).categories();
    anyBinned |= !before.answers(i).isYesNo();
  }
  // A few sharp bins count for so much that matching the open or the closed ones exactly can win.
  if (anyBinned && rows <= kSmallRows && after.frame != before.frame) {
    frames.push_back(before.frame);
    if (areFramesClose(before.frame, after.frame)) frames.push_back(after.frame);
  }
  return frames;
}

Frame coordinateLike(const Parameters& reference, const Parameters& other, const Roster& known) {
  int balance = 0;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    if (known[i].isDetermined() || !reference.isOpen(i) || !other.isOpen(i)) continue;
    balance += (*reference.curves)[i] == (*other.curves)[i] ? 1 : -1;
  }
  const bool alike = balance > 0 && areFramesClose(reference.frame, other.frame);
  return alike ? other.frame : alignments(reference, other, known).front();
}

bool areFramesClose(const Frame& from, const Frame& to) {
  return std::abs(to.shift - from.shift) <= kAlignedShiftMax * std::max(from.scale, to.scale);
}

}  // namespace lavex::continuous
