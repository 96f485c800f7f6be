#include "engine/numeric/rows.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/checkpoint.h"
#include "engine/numeric/vector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/rows.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

constexpr double kBelowAll = -std::numeric_limits<double>::infinity();

Bulk bulkOfKernel(std::span<const double> logs, double drop) {
  const auto at = [&](std::size_t k) { return load(logs.data() + k, logs.size() - k, kBelowAll); };
  const auto firstAtLeast = [&](std::size_t k, double least) {
    while (k + kLanes < logs.size() && hn::AllTrue(Tag(), at(k) < splat(least))) k += kLanes;
    while (k + 1 < logs.size() && logs[k] < least) ++k;
    return k;
  };
  const double top = maximum(logs);
  Bulk bulk{.first = firstAtLeast(0, top - drop), .last = logs.size() - 1};
  bulk.peak = firstAtLeast(bulk.first, top);
  while (bulk.last >= bulk.peak + kLanes &&
         hn::AllTrue(Tag(), at(bulk.last + 1 - kLanes) < splat(top - drop))) {
    bulk.last -= kLanes;
  }
  while (bulk.last > bulk.peak && logs[bulk.last] < top - drop) --bulk.last;
  Vec sum = splat(0);
  for (std::size_t k = bulk.first; k <= bulk.last; k += kLanes) {
    sum = sum + expOf(load(logs.data() + k, bulk.last + 1 - k, kBelowAll) - splat(top));
  }
  bulk.logSum = top + std::log(sumOf(sum));
  return bulk;
}

void addStepLimitsKernel(const Rows& rows, double sign, double* lo, double* hi) {
  for (std::size_t k = 0; k + 1 < rows.nodes; k += kLanes) {
    const std::size_t left = rows.nodes - 1 - k;
    Vec least = splat(-kBelowAll);
    Vec most = splat(kBelowAll);
    for (std::size_t row = 0; row < rows.count; ++row) {
      const double* values = rows.values + row * rows.stride + k;
      const Vec step = load(values + 1, left) - load(values, left);
      least = hn::Min(least, step);
      most = hn::Max(most, step);
    }
    store(hn::MulAdd(splat(sign), least, load(lo + k, left)), lo + k, left);
    store(hn::MulAdd(splat(sign), most, load(hi + k, left)), hi + k, left);
  }
}

void addLargestDifferencesKernel(const Rows& above, const Rows& below, double* sums) {
  for (std::size_t k = 0; k < above.nodes; k += kLanes) {
    const std::size_t left = above.nodes - k;
    Vec most = splat(kBelowAll);
    for (std::size_t row = 0; row < above.count; ++row) {
      most = hn::Max(most, load(above.values + row * above.stride + k, left) -
                               load(below.values + row * below.stride + k, left));
    }
    store(load(sums + k, left) + most, sums + k, left);
  }
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(bulkOfKernel);
HWY_EXPORT(addStepLimitsKernel);
HWY_EXPORT(addLargestDifferencesKernel);

Bulk bulkOf(std::span<const double> logs, double drop) {
  checkpoint(logs.size());
  return HWY_DYNAMIC_DISPATCH(bulkOfKernel)(logs, drop);
}

void addStepLimits(const Rows& rows, double sign, std::span<double> lo, std::span<double> hi) {
  checkpoint(rows.count * rows.nodes);
  HWY_DYNAMIC_DISPATCH(addStepLimitsKernel)(rows, sign, lo.data(), hi.data());
}

void addLargestDifferences(const Rows& above, const Rows& below, std::span<double> sums) {
  checkpoint(above.count * above.nodes);
  HWY_DYNAMIC_DISPATCH(addLargestDifferencesKernel)(above, below, sums.data());
}

}  // namespace lavex
#endif
