#include "engine/numeric/blocked.h"

#include <vector>

#include "engine/numeric/vector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/blocked.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

HWY_INLINE Vec sumAt(std::span<const double* const> rows, std::size_t at) {
  Vec sum = splat(0);
  for (const double* row : rows) sum = sum + load(row + at, kLanes);
  return sum;
}

// Writes the sum of `count` values from `at` on, and returns its maximum.
HWY_INLINE double sumInto(std::span<const double* const> rows, std::size_t at, std::size_t count,
                          double* sum) {
  Vec top = splat(-1e300);
  for (std::size_t k = 0; k < count; k += kLanes) {
    const Vec total = sumAt(rows, at + k);
    store(total, sum + k, kLanes);
    top = hn::Max(top, total);
  }
  return maxOf(top);
}

// Lists the blocks whose ceiling is at least `least`, with no branch to mispredict.
HWY_INLINE std::size_t blocksAbove(const double* ceilings, std::size_t count, double least,
                                   double* blocks) {
  std::size_t found = 0;
  for (std::size_t k = 0; k < count; k += kLanes) {
    found += hn::CompressStore(hn::Iota(Tag(), static_cast<double>(k)),
                               load(ceilings + k, kLanes) >= splat(least), Tag(), blocks + found);
  }
  return found;
}

// Each stage runs over the whole batch, so that the outcomes hide one another's latency.
void integrateBlockedKernel(BlockedShape shape, std::span<const double* const> rows,
                            std::span<double> results) {
  // Skipping what lies this far below the peak loses less than 1e-11.
  constexpr double kDrop = 28;
  const std::size_t share = rows.size() / results.size();
  std::vector<double> ceilings(results.size() * shape.ceilings);
  std::vector<double> blocks(shape.ceilings + kLanes);
  std::vector<double> peaks(results.size());
  std::vector<double> sum(shape.nodes);
  const auto rowsOf = [&](std::size_t j) { return rows.subspan(j * share, share); };
  const auto start = [&](std::size_t found) {
    return shape.ceilings + kBlockNodes * static_cast<std::size_t>(static_cast<int>(blocks[found]));
  };
  for (std::size_t j = 0; j < results.size(); ++j) {
    peaks[j] = sumInto(rowsOf(j), 0, shape.ceilings, &ceilings[j * shape.ceilings]);
  }
  for (std::size_t j = 0; j < results.size(); ++j) {
    blocksAbove(&ceilings[j * shape.ceilings], shape.ceilings, peaks[j], blocks.data());
    peaks[j] = sumInto(rowsOf(j), start(0), kBlockNodes, sum.data());
  }
  for (std::size_t j = 0; j < results.size(); ++j) {
    const std::size_t found =
        blocksAbove(&ceilings[j * shape.ceilings], shape.ceilings, peaks[j] - kDrop, blocks.data());
    const std::size_t count = start(found - 1) - start(0) + kBlockNodes;
    peaks[j] = sumInto(rowsOf(j), start(0), count, sum.data());
    Vec total = splat(0);
    for (std::size_t k = 0; k < count; k += kLanes) {
      total = total + expOf(load(&sum[k], kLanes) - splat(peaks[j]));
    }
    results[j] = sumOf(total);
  }
  takeLogs(results);
  addScaled(results, 1, peaks);
}

}  // namespace lavex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lavex {

HWY_EXPORT(integrateBlockedKernel);

void integrateBlocked(BlockedShape shape, std::span<const double* const> rows,
                      std::span<double> results) {
  HWY_DYNAMIC_DISPATCH(integrateBlockedKernel)(shape, rows, results);
}

}  // namespace lavex
#endif
