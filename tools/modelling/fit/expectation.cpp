#include "tools/modelling/fit/expectation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numeric/vector.h"

namespace lavex::fit {
namespace {

// A node is dropped where its posterior probability is below exp(-this) for the whole batch.
constexpr double kLogPosteriorDropped = 19;

// Turns log P(pattern, node) into the posterior times `count`, and returns count * log P(pattern).
double toExpectedCounts(std::span<double> logs, double count, std::span<const double> ones) {
  const double peak = maximum(logs);
  exponentiate(logs, -peak, logs);
  const double sum = dot(logs, ones);
  const double factor = count / sum;
  for (double& weight : logs) weight *= factor;
  return count * (peak + std::log(sum));
}

void transpose(std::span<const double> rows, std::size_t width, std::vector<double>& columns) {
  const std::size_t evaluation = rows.size() / width;
  columns.resize(rows.size());
  for (std::size_t column = 0; column < width; ++column) {
    for (std::size_t row = 0; row < evaluation; ++row) {
      columns[column * evaluation + row] = rows[row * width + column];
    }
  }
}

}  // namespace

Expectation::Expectation(const Design& design)
    : design_(design), kept_((design.counts.size() + kBatchPatterns - 1) / kBatchPatterns) {}

std::span<const double> Expectation::featuresOf(std::size_t batch) const {
  const std::size_t size = kBatchPatterns * design_.features.width;
  const auto rest = std::span(design_.features.values).subspan(batch * size);
  return rest.first(std::min(size, rest.size()));
}

double Expectation::survey(const Rows& table) {
  const std::size_t width = design_.features.width;
  double logLikelihood = 0;
  Rows logs(kBatchPatterns, table.width);
  std::vector<double> best;
  for (std::size_t batch = 0; batch < kept_.size(); ++batch) {
    const auto features = featuresOf(batch);
    multiply(features, table.values, width, logs.values);
    best.assign(table.width, -kLogPosteriorDropped);
    for (std::size_t row = 0; row < features.size() / width; ++row) {
      const std::span<const double> joint = logs[row];
      const double total = logSumExp(joint);
      logLikelihood += design_.counts[batch * kBatchPatterns + row] * total;
      for (std::size_t k = 0; k < best.size(); ++k) best[k] = std::max(best[k], joint[k] - total);
    }
    kept_[batch].clear();
    for (std::uint32_t k = 0; k < best.size(); ++k) {
      if (best[k] > -kLogPosteriorDropped) kept_[batch].push_back(k);
    }
  }
  return logLikelihood;
}

double Expectation::evaluate(const Rows& table, Rows& sums) const {
  const std::size_t width = design_.features.width;
  const std::vector<double> ones(table.width, 1.0);
  std::vector<std::uint32_t> all(table.width);
  std::iota(all.begin(), all.end(), 0);
  sums = Rows(width, table.width);
  double logLikelihood = 0;
  std::vector<double> part;
  std::vector<double> logs;
  std::vector<double> transposed;
  for (std::size_t batch = 0; batch < kept_.size(); ++batch) {
    const std::vector<std::uint32_t>& nodes = kept_[batch].empty() ? all : kept_[batch];
    const std::size_t count = nodes.size();
    const auto features = featuresOf(batch);
    const std::size_t patterns = features.size() / width;
    part.resize(width * count);
    logs.resize(patterns * count);
    for (std::size_t f = 0; f < width; ++f) {
      for (std::size_t k = 0; k < count; ++k) part[f * count + k] = table[f][nodes[k]];
    }
    multiply(features, part, width, logs);
    for (std::size_t row = 0; row < patterns; ++row) {
      logLikelihood += toExpectedCounts(std::span(logs).subspan(row * count, count),
                                        design_.counts[batch * kBatchPatterns + row],
                                        std::span(ones).first(count));
    }
    transpose(features, width, transposed);
    multiply(transposed, logs, patterns, part);
    for (std::size_t f = 0; f < width; ++f) {
      for (std::size_t k = 0; k < count; ++k) sums[f][nodes[k]] += part[f * count + k];
    }
  }
  return logLikelihood;
}

}  // namespace lavex::fit
