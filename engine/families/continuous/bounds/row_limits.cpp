#include "engine/families/continuous/bounds/row_limits.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/families/continuous/integrand.h"

namespace lavex::continuous {
namespace {

// How many nodes apart the rows of a binned indicator with this slope are sampled.
std::int64_t strideFor(double slope, double step) {
  // In residuals. It loosens a step limit by about 1%.
  constexpr double kSpacing = 0.02;
  constexpr double kStrideMin = 4, kStrideMax = 1024;
  const double stride = std::min(kSpacing / (std::abs(slope) * step + 1e-300), kStrideMax);
  return stride < kStrideMin ? 1 : static_cast<std::int64_t>(stride);
}

// Every `stride`th node of a grid's stretch, and one more beyond each end. They depend on no more
// than the grid's step, so that what was added on one stretch can be taken away on another.
struct Samples {
  Grid coarse;
  std::int64_t stride;
  // The grid's nodes from `first` to before `end` lie among them.
  std::int64_t first;
  std::int64_t end;
  // The node at which they start.
  std::int64_t origin;

  Samples(const Grid& grid, const Span& reach, std::int64_t stride) : stride(stride) {
    const auto nodeAt = [&grid](double position) {
      return static_cast<std::int64_t>(
          std::clamp(position / grid.step - grid.first, 0.0, static_cast<double>(grid.count - 1)));
    };
    first = nodeAt(reach.from - 2 * stride * grid.step);
    end = nodeAt(reach.to + 3 * stride * grid.step) + 1;
    const auto sampleBelow = [&](std::int64_t node) {
      return static_cast<std::int64_t>(std::floor(static_cast<double>(grid.first + node) / stride));
    };
    const std::int64_t from = sampleBelow(first) - 1;
    coarse = {grid.step * stride, from, static_cast<std::size_t>(sampleBelow(end) - from + 3)};
    origin = from * stride - grid.first;
  }

  // The last one at or before this node.
  std::int64_t sampleOf(std::int64_t node) const { return (node - origin) / stride; }

  // Adds value(j) to the nodes from sample j to before the next.
  template <typename Value>
  void spread(std::span<double> sums, const Value& value) const {
    for (std::int64_t k = first, j = sampleOf(first); k < end; ++j) {
      const double added = value(j);
      const std::int64_t stop = std::min(end, origin + (j + 1) * stride);
      for (; k < stop; ++k) sums[k] += added;
    }
  }
};

// Calls visit(run, first) for runs of the grid whose samples' rows stay in the cache.
template <typename Visit>
void forEachRun(const Grid& grid, int categories, std::int64_t stride, const Visit& visit) {
  constexpr int kValuesAtOnce = 3000, kSamplesMin = 32;
  const auto length =
      static_cast<std::size_t>(stride * std::max(kValuesAtOnce / categories, kSamplesMin));
  for (std::size_t first = 0; first < grid.count; first += length) {
    visit(Grid{grid.step, grid.first + static_cast<std::int64_t>(first),
               std::min(length, grid.count - first)},
          first);
  }
}

std::vector<double> tableAt(const Response& response, int categories, const Grid& grid) {
  std::vector<double> table(categories * grid.count);
  response.fillRows(grid.nodes(), table);
  return table;
}

// No row bends down by more than this from one step to the next.
double bendOf(const Response& response, double step) {
  return response.curve.slope * response.curve.slope * step * step;
}

// For the steps that start at the samples' nodes.
void addSampledSteps(const Response& response, const Samples& samples, double sign,
                     std::span<double> lo, std::span<double> hi) {
  const std::size_t count = samples.coarse.count;
  std::vector<double> least(count - 1);
  std::vector<double> most(count - 1);
  addStepLimits(Rows::of(tableAt(response, response.categories, samples.coarse), count), 1, least,
                most);
  const bool skips = samples.stride > 1;
  const std::int64_t beside = skips ? 1 : 0;
  const double fall = skips ? 1.5 * bendOf(response, samples.coarse.step) : 0;
  const double share = sign / static_cast<double>(samples.stride);
  samples.spread(lo, [&](std::int64_t j) { return share * (least[j - beside] - fall); });
  samples.spread(hi, [&](std::int64_t j) { return share * (most[j + beside] + fall); });
}

// From each sample to before the next.
std::vector<double> sampledRatios(const Response& above, const Response& below,
                                  const Samples& samples) {
  const std::size_t count = samples.coarse.count;
  const std::vector<double> aboveTable = tableAt(above, below.categories, samples.coarse);
  std::vector<double> belowTable = tableAt(below, below.categories, samples.coarse);
  const Rows upper = Rows::of(aboveTable, count);
  const Rows lower = Rows::of(belowTable, count);
  std::vector<double> limits(count);
  addLargestDifferences(upper, lower, limits);
  if (samples.stride == 1) return limits;
  // Each row of `below`, continued in a straight line from the two samples before.
  for (std::size_t at = 0; at + 1 < belowTable.size(); ++at) {
    belowTable[at] = 2 * belowTable[at + 1] - belowTable[at];
  }
  std::vector<double> atNext(count - 2);
  addLargestDifferences(upper.stretch(2, count - 2), lower.stretch(0, count - 2), atNext);
  const double bulge = bendOf(above, samples.coarse.step) / 8 + bendOf(below, samples.coarse.step);
  for (std::size_t j = 1; j + 1 < count; ++j)
    limits[j] = std::max(limits[j], atNext[j - 1]) + bulge;
  return limits;
}

}  // namespace

bool isSampled(const Response& response, double step) {
  return response.isBinned() && strideFor(response.curve.slope, step) > 1;
}

void addStepLimits(const Response& response, const Grid& grid, double sign, std::span<double> lo,
                   std::span<double> hi) {
  if (!response.isPresent()) return;
  const std::int64_t stride = response.isBinned() ? strideFor(response.curve.slope, grid.step) : 1;
  const Span reach = reachOf(response);
  const Grid starts{grid.step, grid.first, grid.count - 1};
  forEachRun(starts, response.categories, stride, [&](const Grid& run, std::size_t first) {
    addSampledSteps(response, Samples(run, reach, stride), sign, lo.subspan(first),
                    hi.subspan(first));
  });
}

void addRatioLimits(const Response& above, const Response& below, const Grid& grid,
                    std::span<double> sums) {
  const double steepest = std::max(std::abs(above.curve.slope), std::abs(below.curve.slope));
  const std::int64_t stride = below.isBinned() ? strideFor(steepest, grid.step) : 1;
  const Span reach = above.isPresent() ? reachOf(above).hull(reachOf(below)) : reachOf(below);
  forEachRun(grid, below.categories, stride, [&](const Grid& run, std::size_t first) {
    const Samples samples(run, reach, stride);
    const std::vector<double> limits = sampledRatios(above, below, samples);
    const std::span<double> part = sums.subspan(first, run.count);
    samples.spread(part, [&](std::int64_t j) { return limits[j]; });
    // Out of both reaches, the rows are flat.
    const double before = limits[samples.sampleOf(samples.first)];
    const double after = limits[samples.sampleOf(samples.end - 1)];
    for (double& sum : part.first(samples.first)) sum += before;
    for (double& sum : part.subspan(samples.end)) sum += after;
  });
}

}  // namespace lavex::continuous
