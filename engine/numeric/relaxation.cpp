#include "engine/numeric/relaxation.h"

#include <limits>

#include "engine/core/checkpoint.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/relaxation.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

void relaxPicksKernel(std::span<const RelaxedSlot> slots, const double* sizes, double multiplier,
                      std::size_t nodes, double* most, double* least) {
  constexpr std::size_t kUnroll = 4;
  static_assert(kRelaxedNodes % (kUnroll * kLanes) == 0);
  const Vec zero = splat(0);
  const Vec highest = splat(std::numeric_limits<double>::max());
  const Vec lowest = zero - highest;
  for (std::size_t k = 0; k < nodes; k += kUnroll * kLanes) {
    Vec greatestSum[kUnroll] = {zero, zero, zero, zero};
    Vec leastSum[kUnroll] = {zero, zero, zero, zero};
    for (const RelaxedSlot& slot : slots) {
      Vec top[kUnroll] = {lowest, lowest, lowest, lowest};
      Vec bottom[kUnroll] = {highest, highest, highest, highest};
      const double* size = sizes + slot.firstChoice;
      for (std::size_t at = k; at < slot.worths.size(); at += nodes, ++size) {
        const Vec price = splat(multiplier * *size);
        for (std::size_t j = 0; j < kUnroll; ++j) {
          const Vec net = load(slot.worths.data() + at + j * kLanes, kLanes) - price;
          top[j] = hn::Max(top[j], net);
          bottom[j] = hn::Min(bottom[j], net);
        }
      }
      for (std::size_t j = 0; j < kUnroll; ++j) {
        greatestSum[j] = greatestSum[j] + top[j];
        leastSum[j] = leastSum[j] + bottom[j];
      }
    }
    for (std::size_t j = 0; j < kUnroll; ++j) {
      store(greatestSum[j], most + k + j * kLanes, kLanes);
      store(leastSum[j], least + k + j * kLanes, kLanes);
    }
  }
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(relaxPicksKernel);

void relaxPicks(std::span<const RelaxedSlot> slots, std::span<const double> sizes,
                double multiplier, std::span<double> most, std::span<double> least) {
  checkpoint(slots.size() * most.size());
  HWY_DYNAMIC_DISPATCH(relaxPicksKernel)(slots, sizes.data(), multiplier, most.size(), most.data(),
                                         least.data());
}

}  // namespace lavex
#endif
