#include "engine/families/factors/bounds/directions.h"

#include "engine/core/checkpoint.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/families/factors/bounds/directions.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

using factors::PerNode;

// A vector for the node in each lane.
struct Arrows {
  Vec x;
  Vec y;
  Vec z;
};

HWY_INLINE Vec innerOf(const Arrows& a, const Arrows& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}

HWY_INLINE Arrows plusScaled(const Arrows& a, Vec factor, const Arrows& b) {
  return {hn::MulAdd(factor, b.x, a.x), hn::MulAdd(factor, b.y, a.y), hn::MulAdd(factor, b.z, a.z)};
}

HWY_INLINE Arrows crossOf(const Arrows& a, const Arrows& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Arrows normalized(const Arrows& a) {
  const Vec factor = splat(1) / (hn::Sqrt(innerOf(a, a)) + splat(1e-100));
  return {factor * a.x, factor * a.y, factor * a.z};
}

// By reweighted least squares. That creeps towards its goal, so each step overshoots.
HWY_INLINE Arrows bestDirection(const Arrows& pull, std::span<const factors::Vector> slopes,
                                std::span<const PerNode> halfWidths, std::size_t node) {
  constexpr int kRounds = 6;
  constexpr double kStride = 1.9, kStepLeast = 2e-3;
  const Vec zero = splat(0);
  const Vec ridge = splat(1e-3);
  Arrows direction = normalized(pull);
  Vec stride = splat(kStride);
  for (int round = 0; round < kRounds && maxOf(stride) > 0; ++round) {
    // The rows of the answers' resistance, which is symmetric and positive definite.
    Arrows first{ridge, zero, zero}, second{zero, ridge, zero}, third{zero, zero, ridge};
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      const Arrows slope{splat(slopes[i][0]), splat(slopes[i][1]), splat(slopes[i][2])};
      const Vec weight =
          load(&halfWidths[i][node], kLanes) / (hn::Abs(innerOf(slope, direction)) + ridge);
      first = plusScaled(first, weight * slope.x, slope);
      second = plusScaled(second, weight * slope.y, slope);
      third = plusScaled(third, weight * slope.z, slope);
    }
    // Its inverse times the pull, but for the determinant.
    const Arrows aim =
        normalized({innerOf(crossOf(second, third), pull), innerOf(crossOf(third, first), pull),
                    innerOf(crossOf(first, second), pull)});
    const Arrows step = plusScaled(aim, splat(-1), direction);
    direction = normalized(plusScaled(direction, stride, step));
    // Each node stops by itself, so the result does not depend on the number of lanes.
    stride = hn::IfThenZeroElse(innerOf(step, step) < splat(kStepLeast * kStepLeast), stride);
  }
  return direction;
}

void bestDirectionsKernel(const PerNode* pulls, std::span<const factors::Vector> slopes,
                          std::span<const PerNode> halfWidths, PerNode* directions) {
  for (std::size_t node = 0; node < factors::kNodesPerBatch; node += kLanes) {
    const Arrows pull{load(&pulls[0][node], kLanes), load(&pulls[1][node], kLanes),
                      load(&pulls[2][node], kLanes)};
    const Arrows direction = bestDirection(pull, slopes, halfWidths, node);
    store(direction.x, &directions[0][node], kLanes);
    store(direction.y, &directions[1][node], kLanes);
    store(direction.z, &directions[2][node], kLanes);
  }
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(bestDirectionsKernel);

std::array<factors::PerNode, factors::kAxes> factors::bestDirections(
    const std::array<PerNode, kAxes>& pulls, std::span<const Vector> slopes,
    std::span<const PerNode> halfWidths) {
  std::array<PerNode, kAxes> directions{};
  checkpoint(kNodesPerBatch * slopes.size());
  HWY_DYNAMIC_DISPATCH(bestDirectionsKernel)(pulls.data(), slopes, halfWidths, directions.data());
  return directions;
}

}  // namespace lavex
#endif
