#include "engine/numeric/blocked.h"

#include <vector>

#include "engine/core/checkpoint.h"
#include "engine/numeric/vector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/blocked.cpp"
#include <hwy/foreach_target.h>

#include "engine/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lavex::HWY_NAMESPACE {

// Several vectors at once, so that each row's address is read once and the sums overlap.
template <std::size_t kVectors>
HWY_INLINE Vec sumVectors(std::span<const double* const> rows, std::size_t at, double* sum) {
  Vec totals[kVectors];
  for (std::size_t v = 0; v < kVectors; ++v) totals[v] = load(rows[0] + at + v * kLanes, kLanes);
  for (const double* row : rows.subspan(1)) {
    for (std::size_t v = 0; v < kVectors; ++v) {
      totals[v] = totals[v] + load(row + at + v * kLanes, kLanes);
    }
  }
  Vec top = totals[0];
  for (std::size_t v = 0; v < kVectors; ++v) {
    store(totals[v], sum + v * kLanes, kLanes);
    top = hn::Max(top, totals[v]);
  }
  return top;
}

// Writes the sum of `count` values from `at` on, and returns its maximum.
HWY_INLINE double sumInto(std::span<const double* const> rows, std::size_t at, std::size_t count,
                          double* sum) {
  Vec top = splat(-1e300);
  std::size_t k = 0;
  for (; k + 4 * kLanes <= count; k += 4 * kLanes) {
    top = hn::Max(top, sumVectors<4>(rows, at + k, sum + k));
  }
  for (; k < count; k += kLanes) top = hn::Max(top, sumVectors<1>(rows, at + k, sum + k));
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
  std::vector<double> sum(kBlockNodes);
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
  // The blocks that count lie in `sum`, outcome after outcome.
  std::vector<std::size_t> ends(results.size() + 1);
  std::vector<std::size_t> starts(results.size());
  for (std::size_t j = 0; j < results.size(); ++j) {
    const std::size_t found =
        blocksAbove(&ceilings[j * shape.ceilings], shape.ceilings, peaks[j] - kDrop, blocks.data());
    starts[j] = start(0);
    ends[j + 1] = ends[j] + start(found - 1) - start(0) + kBlockNodes;
  }
  sum.resize(ends.back());
  for (std::size_t j = 0; j < results.size(); ++j) {
    peaks[j] = sumInto(rowsOf(j), starts[j], ends[j + 1] - ends[j], &sum[ends[j]]);
  }
  for (std::size_t j = 0; j < results.size(); ++j) {
    Vec total = splat(0);
    for (std::size_t k = ends[j]; k < ends[j + 1]; k += kLanes) {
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
  checkpoint(rows.size() * shape.ceilings);
  HWY_DYNAMIC_DISPATCH(integrateBlockedKernel)(shape, rows, results);
}

}  // namespace lavex
#endif
