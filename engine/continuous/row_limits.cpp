#include "engine/continuous/row_limits.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/continuous/integrand.h"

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

  // Adds value(j) to the nodes from sample j to before the next.
  template <typename Value>
  void spread(std::span<double> sums, const Value& value) const {
    const std::int64_t stop = std::min(end, std::ssize(sums));
    for (std::int64_t k = first, j = (first - origin) / stride; k < stop; ++j) {
      const double added = value(j);
      for (; k < std::min(stop, origin + (j + 1) * stride); ++k) sums[k] += added;
    }
  }
};

// Calls visit(first, nodes) for runs that overlap by `overlap` nodes and whose rows fit the cache.
template <typename Visit>
void forEachRun(const Grid& grid, int categories, std::size_t overlap, const Visit& visit) {
  constexpr std::size_t kValuesAtOnce = 24'000;
  const std::vector<double> nodes = grid.nodes();
  const std::size_t length = kValuesAtOnce / categories;
  for (std::size_t first = 0; first + overlap < nodes.size(); first += length - overlap) {
    visit(first, std::span(nodes).subspan(first, std::min(length, nodes.size() - first)));
  }
}

Rows rowsAt(const Response& response, int categories, std::span<const double> nodes,
            std::vector<double>& table) {
  table.resize(categories * nodes.size());
  response.fillRows(nodes, table);
  return Rows::of(table, nodes.size());
}

// No row bends down by more than this from one step to the next.
double bendOf(const Response& response, double step) {
  return response.curve.slope * response.curve.slope * step * step;
}

}  // namespace

bool isSampled(const Response& response, double step) {
  return response.isBinned() && strideFor(response.curve.slope, step) > 1;
}

void addStepLimits(const Response& response, const Grid& grid, double sign, std::span<double> lo,
                   std::span<double> hi) {
  if (!response.isPresent()) return;
  const Samples samples(grid, reachOf(response),
                        response.isBinned() ? strideFor(response.curve.slope, grid.step) : 1);
  std::vector<double> least(samples.coarse.count - 1);
  std::vector<double> most(least.size());
  std::vector<double> table;
  forEachRun(samples.coarse, response.categories, 1, [&](std::size_t first, auto nodes) {
    addStepLimits(rowsAt(response, response.categories, nodes, table), 1,
                  std::span(least).subspan(first), std::span(most).subspan(first));
  });
  if (samples.stride == 1) {
    samples.spread(lo, [&](std::int64_t j) { return sign * least[j]; });
    samples.spread(hi, [&](std::int64_t j) { return sign * most[j]; });
    return;
  }
  const double fall = 1.5 * bendOf(response, samples.coarse.step);
  const double share = sign / static_cast<double>(samples.stride);
  samples.spread(lo, [&](std::int64_t j) { return share * (least[j - 1] - fall); });
  samples.spread(hi, [&](std::int64_t j) { return share * (most[j + 1] + fall); });
}

void addRatioLimits(const Response& above, const Response& below, const Grid& grid,
                    std::span<double> sums) {
  const double steepest = std::max(std::abs(above.curve.slope), std::abs(below.curve.slope));
  const Samples samples(grid,
                        above.isPresent() ? reachOf(above).hull(reachOf(below)) : reachOf(below),
                        below.isBinned() ? strideFor(steepest, grid.step) : 1);
  std::vector<double> atSample(samples.coarse.count);
  // With each row of `below` continued in a straight line from the two samples before.
  std::vector<double> continued(samples.coarse.count);
  std::vector<double> aboveTable;
  std::vector<double> belowTable;
  forEachRun(samples.coarse, below.categories, 2, [&](std::size_t first, auto nodes) {
    const Rows upper = rowsAt(above, below.categories, nodes, aboveTable);
    const Rows lower = rowsAt(below, below.categories, nodes, belowTable);
    const std::size_t length = nodes.size() - 2;
    addLargestDifferences(upper.stretch(1, length), lower.stretch(1, length),
                          std::span(atSample).subspan(first + 1));
    if (samples.stride == 1) return;
    for (std::size_t at = 0; at + 1 < belowTable.size(); ++at) {
      belowTable[at] = 2 * belowTable[at + 1] - belowTable[at];
    }
    addLargestDifferences(upper.stretch(2, length), lower.stretch(0, length),
                          std::span(continued).subspan(first + 2));
  });
  const double bulge = bendOf(above, samples.coarse.step) / 8 + bendOf(below, samples.coarse.step);
  const auto limit = [&](std::int64_t j) {
    return samples.stride == 1 ? atSample[j] : std::max(atSample[j], continued[j + 1]) + bulge;
  };
  samples.spread(sums, limit);
  // Out of both reaches, the rows are flat.
  const auto limitAt = [&](std::int64_t k) { return limit((k - samples.origin) / samples.stride); };
  const double before = limitAt(samples.first);
  const double after = limitAt(samples.end - 1);
  for (double& sum : sums.first(samples.first)) sum += before;
  for (double& sum : sums.subspan(samples.end)) sum += after;
}

}  // namespace lavex::continuous
