#include "engine/families/factors/bounds/blocks.h"

#include <algorithm>

#include "engine/families/continuous/continuous_state.h"
#include "engine/families/factors/bounds/flow.h"
#include "engine/numeric/median.h"

namespace lavex::factors {
namespace {

constexpr double kSquareTolerance = 1e-13;

// The axes of the blocks found so far in one state, which are square to each other.
struct BlockAxes {
  std::vector<Vector> axes;

  // The block that this slope lies along, or would start. Nothing if it lies across two.
  std::optional<std::size_t> place(const Curve& curve) {
    const Vector direction = curve.direction();
    for (std::size_t block = 0; block < axes.size(); ++block) {
      if (norm(cross(axes[block], direction)) <= kSquareTolerance) return block;
      if (std::abs(inner(axes[block], direction)) > kSquareTolerance) return std::nullopt;
    }
    axes.push_back(direction);
    return axes.size() - 1;
  }
};

std::vector<continuous::Curve> flatCurves(const Parameters& parameters, const Block& block,
                                          const Vector& axis) {
  std::vector<continuous::Curve> curves;
  for (const std::size_t i : block.members) {
    const Curve& curve = parameters.curves[i];
    curves.push_back({inner(curve.slope, axis), curve.intercept, curve.sharpness});
  }
  return curves;
}

// The drag that most of the open curves underwent, if any.
continuous::Frame dragBetween(std::span<const continuous::Curve> from,
                              std::span<const continuous::Curve> to, const Roster& roster) {
  std::vector<Weighted> shifts{{0, 0.5}};
  std::vector<Weighted> scales{{1, 0.5}};
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!roster[i].isOpen() || std::abs(from[i].slope) < 1e-3) continue;
    shifts.push_back({(to[i].intercept - from[i].intercept) / from[i].slope, 1});
    scales.push_back({to[i].slope / from[i].slope, 1});
  }
  const continuous::Frame drag{weightedMedian(shifts), weightedMedian(scales)};
  return continuous::isUsable(drag) ? drag : continuous::Frame{};
}

StatePtr loneMarket(RosterPtr roster, const continuous::Frame& frame,
                    std::vector<continuous::Curve> curves) {
  auto anchors = std::make_shared<const std::vector<continuous::Anchor>>(curves.size());
  return std::make_shared<const continuous::ContinuousState>(continuous::Parameters{
      {},
      std::move(roster),
      frame,
      std::make_shared<const std::vector<continuous::Curve>>(std::move(curves)),
      std::move(anchors)});
}

// A continuous market stores a drag as a new frame over the same open curves, and its bounds are
// tightest in that form.
void fill(Block& block, const Parameters& before, const Vector& beforeAxis, const Parameters& after,
          const Vector& afterAxis) {
  const auto roster = std::make_shared<const Roster>(block.part(*before.roster));
  const std::vector<continuous::Curve> from = flatCurves(before, block, beforeAxis);
  std::vector<continuous::Curve> to =
      flatCurves(after, block, inner(beforeAxis, afterAxis) < 0 ? -1 * afterAxis : afterAxis);
  const continuous::Frame drag = dragBetween(from, to, *roster);
  for (std::size_t i = 0; i < to.size(); ++i) {
    if ((*roster)[i].isOpen()) to[i] = drag.toU(to[i]);
    if (coincide(Curve::along(beforeAxis, from[i]), Curve::along(beforeAxis, to[i])))
      to[i] = from[i];
  }
  block.before = loneMarket(roster, {}, from);
  block.after = loneMarket(roster, drag, std::move(to));
}

}  // namespace

Roster Block::part(const Roster& roster) const {
  Roster own;
  for (const std::size_t i : members) own.push_back(roster[i]);
  return own;
}

std::optional<std::vector<Block>> blocksOf(const Parameters& before, const Parameters& after) {
  BlockAxes first;
  BlockAxes second;
  std::vector<Block> blocks;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::optional<std::size_t> block = first.place(before.curves[i]);
    if (!block || block != second.place(after.curves[i])) return std::nullopt;
    blocks.resize(first.axes.size());
    blocks[*block].members.push_back(i);
  }
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    fill(blocks[block], before, first.axes[block], after, second.axes[block]);
  }
  return blocks;
}

}  // namespace lavex::factors
