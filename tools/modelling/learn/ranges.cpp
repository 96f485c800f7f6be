#include "tools/modelling/learn/ranges.h"

#include <algorithm>
#include <cmath>

namespace lavex::learn {
namespace {

constexpr std::size_t kRangeBins = 10;
// By convention, an index above this is a large shift.
constexpr double kLargeShift = 0.25;
constexpr std::size_t kDriftRowsMin = 30;

}  // namespace

QuantileBins QuantileBins::of(const std::vector<double>& values, std::span<const std::size_t> rows,
                              std::size_t count) {
  std::vector<double> known;
  for (const std::size_t row : rows) {
    if (!std::isnan(values[row])) known.push_back(values[row]);
  }
  std::ranges::sort(known);
  QuantileBins bins;
  for (std::size_t bin = 1; bin < count && !known.empty(); ++bin) {
    const auto above = std::ranges::upper_bound(known, known[(known.size() - 1) * bin / count]);
    if (above != known.end() && (bins.edges.empty() || *above > bins.edges.back()))
      bins.edges.push_back(*above);
  }
  return bins;
}

std::size_t QuantileBins::binOf(double value) const {
  return std::isnan(value) ? size() - 1 : std::ranges::upper_bound(edges, value) - edges.begin();
}

TrainingRange TrainingRange::of(const FeatureColumn& column, std::span<const std::size_t> rows) {
  TrainingRange range{kMissing, kMissing, QuantileBins::of(column.values, rows, kRangeBins)};
  range.shares.resize(range.bins.size());
  for (const std::size_t row : rows) {
    const double value = column.values[row];
    range.low = std::fmin(range.low, value);
    range.high = std::fmax(range.high, value);
    range.shares[range.bins.binOf(value)] += 1 / static_cast<double>(rows.size());
  }
  return range;
}

double TrainingRange::stabilityIndex(const std::vector<double>& values) const {
  const auto count = static_cast<double>(values.size());
  std::vector<double> now(shares.size());
  for (const double value : values) now[bins.binOf(value)] += 1 / count;
  // Half a row on each side keeps an empty bin's term finite.
  const double half = 0.5 / count;
  double index = 0;
  for (std::size_t bin = 0; bin < shares.size(); ++bin)
    index += (now[bin] - shares[bin]) * std::log((now[bin] + half) / (shares[bin] + half));
  return index;
}

bool TrainingRange::hasDrifted(const std::vector<double>& values) const {
  if (values.size() < kDriftRowsMin) return false;
  // Without drift, the index times the count is about chi-squared. This is its mean plus 4 sd.
  const auto freedom = static_cast<double>(shares.size() - 1);
  const double chance = (freedom + 4 * std::sqrt(2 * freedom)) / static_cast<double>(values.size());
  return stabilityIndex(values) > kLargeShift + chance;
}

}  // namespace lavex::learn
