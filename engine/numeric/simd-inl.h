// Helpers for the Highway kernels. Compiled once per CPU target, hence the toggled guard.
#if defined(LAVEX_NUMERIC_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LAVEX_NUMERIC_SIMD_INL_H
#undef LAVEX_NUMERIC_SIMD_INL_H
#else
#define LAVEX_NUMERIC_SIMD_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Vec = hn::Vec<Tag>;
static_assert(!HWY_HAVE_SCALABLE,
              "MaxLanes is the lane count only where vectors have a fixed size");
constexpr std::size_t kLanes = hn::MaxLanes(Tag());

HWY_INLINE Vec splat(double value) { return hn::Set(Tag(), value); }
HWY_INLINE double sumOf(Vec v) { return hn::GetLane(hn::SumOfLanes(Tag(), v)); }
HWY_INLINE double maxOf(Vec v) { return hn::GetLane(hn::MaxOfLanes(Tag(), v)); }
HWY_INLINE Vec logOf(Vec v) { return hn::Log(Tag(), v); }

// Results below 1e-300 become 0, since subnormal numbers are slow on many CPUs.
HWY_INLINE Vec expOf(Vec v) {
  return hn::IfThenZeroElse(v < splat(-690), hn::Exp(Tag(), hn::Max(v, splat(-690))));
}

// Reads the first `left` values at `from`, at most a vector, and `fill` in the other lanes.
HWY_INLINE Vec load(const double* from, std::size_t left, double fill = 0) {
  if (HWY_LIKELY(left >= kLanes)) return hn::LoadU(Tag(), from);
#if HWY_MEM_OPS_MIGHT_FAULT
  double lanes[kLanes];
  for (std::size_t lane = 0; lane < kLanes; ++lane) lanes[lane] = lane < left ? from[lane] : fill;
  return hn::LoadU(Tag(), lanes);
#else
  const auto mask = hn::FirstN(Tag(), left);
  return hn::IfThenElse(mask, hn::MaskedLoad(mask, Tag(), from), splat(fill));
#endif
}

HWY_INLINE void store(Vec v, double* to, std::size_t left) {
  if (HWY_LIKELY(left >= kLanes)) {
    hn::StoreU(v, Tag(), to);
  } else {
    double lanes[kLanes];
    hn::StoreU(v, Tag(), lanes);
    hn::SafeCopyN(left, Tag(), lanes, to);
  }
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
