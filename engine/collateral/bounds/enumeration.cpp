#include "engine/collateral/bounds/enumeration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// Each indicator's number of answers, or 1 if no term has rows for it.
std::vector<int> casesPerIndicator(std::span<const LogTerm> terms) {
  std::vector<int> cases;
  for (const LogTerm& term : terms) {
    cases.resize(std::max(cases.size(), term.mixture->indicators()), 1);
    for (std::size_t i = 0; i < term.mixture->indicators(); ++i) {
      const int categories = term.mixture->categories(i);
      if (categories > 0) cases[i] = categories;
    }
  }
  return cases;
}

// The likelihood of every joint case of some of the indicators, one row each, at as many
// nodes from `firstNode` on as `start` has.
struct HalfTable {
  std::vector<double> logs;
  // Each row's maximum, which `scaled` has been divided by.
  std::vector<double> peaks;
  std::vector<double> scaled;

  HalfTable(const Mixture& mixture, std::span<const std::size_t> members,
            std::span<const int> cases, std::size_t firstNode, std::vector<double> start)
      : logs(std::move(start)) {
    const std::size_t nodes = logs.size();
    for (const std::size_t i : members) {
      const std::size_t block = logs.size();
      const int categories = i < mixture.indicators() ? mixture.categories(i) : 0;
      logs.resize(block * cases[i]);
      for (int c = cases[i] - 1; c >= 0; --c) {
        if (c > 0) std::copy_n(logs.begin(), block, logs.begin() + c * block);
        for (std::size_t at = 0; c < categories && at < block; at += nodes) {
          addScaled({logs.data() + c * block + at, nodes}, 1,
                    mixture.row(i, c).subspan(firstNode, nodes));
        }
      }
    }
    scaled.resize(logs.size());
    for (std::size_t at = 0; at < logs.size(); at += nodes) {
      const std::span<const double> row(logs.data() + at, nodes);
      peaks.push_back(maximum(row));
      exponentiate(row, -peaks.back(), {scaled.data() + at, nodes});
    }
  }
};

std::vector<double> transposed(std::span<const double> matrix, std::size_t columns) {
  const std::size_t rows = matrix.size() / columns;
  std::vector<double> result(matrix.size());
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) {
      result[column * rows + row] = matrix[row * columns + column];
    }
  }
  return result;
}

// Returns how many outcomes had to be summed in logs, which is slow.
double addLogProbabilities(const HalfTable& left, const HalfTable& right, double coefficient,
                           std::span<double> totals) {
  // Below this, the two halves contradict each other so much that their product underflows.
  constexpr double kTrustedMin = 1e-250;
  constexpr std::size_t kRowsAtOnce = 16;
  const std::size_t columns = right.peaks.size();
  const std::size_t nodes = right.logs.size() / columns;
  const std::vector<double> across = transposed(right.scaled, nodes);
  std::vector<double> products(kRowsAtOnce * columns);
  std::vector<double> scratch(nodes);
  double slow = 0;
  for (std::size_t row = 0; row < left.peaks.size(); ++row) {
    if (row % kRowsAtOnce == 0) {
      const std::size_t rows = std::min(kRowsAtOnce, left.peaks.size() - row);
      multiply({left.scaled.data() + row * nodes, rows * nodes}, across, nodes, products);
    }
    const std::span<double> values(products.data() + row % kRowsAtOnce * columns, columns);
    for (double& value : values) value += 1e-300;
    takeLogs(values);
    for (std::size_t column = 0; column < columns; ++column) {
      if (values[column] > std::log(kTrustedMin)) {
        values[column] += left.peaks[row] + right.peaks[column];
      } else {
        values[column] = logSumExpOfRows(
            std::array{&left.logs[row * nodes], &right.logs[column * nodes]}, scratch);
        ++slow;
      }
    }
    addScaled(totals.subspan(row * columns, columns), coefficient, values);
  }
  return slow;
}

}  // namespace

OutcomeSums::OutcomeSums(std::vector<int> cases) : cases_(std::move(cases)) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (cases_[i] > 1) order.push_back(i);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return cases_[i]; });
  for (const std::size_t i : order) {
    const std::size_t smaller = sizes_[0] < sizes_[1] ? 0 : 1;
    halves_[smaller].push_back(i);
    sizes_[smaller] *= cases_[i];
  }
  totals_.resize(sizes_[0] * sizes_[1]);
}

// Several latents need so many nodes that the tables are made for a stretch of them at a time.
void OutcomeSums::add(const LogTerm& term) {
  constexpr std::size_t kHalfTableValuesMax = 1 << 20;
  constexpr double kSlowWork = 30;
  const std::size_t atOnce =
      std::clamp<std::size_t>(kHalfTableValuesMax / std::ranges::max(sizes_), 128, 2048);
  const Mixture& mixture = *term.mixture;
  work_ +=
      enumerationWork(static_cast<double>(totals_.size()), static_cast<double>(mixture.nodes()));
  const auto addStretch = [&](std::size_t first, double coefficient, std::span<double> sums) {
    const auto weights =
        std::span(mixture.logWeights).subspan(first, std::min(atOnce, mixture.nodes() - first));
    const double slow = addLogProbabilities(
        HalfTable(mixture, halves_[0], cases_, first, {weights.begin(), weights.end()}),
        HalfTable(mixture, halves_[1], cases_, first, std::vector<double>(weights.size())),
        coefficient, sums);
    work_ += kSlowWork * slow * static_cast<double>(weights.size());
  };
  if (mixture.nodes() <= atOnce) return addStretch(0, term.coefficient, totals_);
  std::vector<double> logs(totals_.size());
  addStretch(0, 1, logs);
  for (std::size_t first = atOnce; first < mixture.nodes(); first += atOnce) {
    std::vector<double> more(totals_.size());
    addStretch(first, 1, more);
    for (std::size_t at = 0; at < logs.size(); ++at) {
      const auto [low, high] = std::minmax({logs[at], more[at]});
      logs[at] = high + std::log1p(std::exp(low - high));
    }
  }
  addScaled(totals_, term.coefficient, logs);
}

double OutcomeSums::maximum() const { return lavex::maximum(totals_); }

double enumerationWork(double outcomes, double nodes) {
  return outcomes * (nodes + 60) + 150 * std::sqrt(outcomes) * nodes;
}

double countOutcomes(std::span<const LogTerm> terms) {
  double count = 1;
  for (const int cases : casesPerIndicator(terms)) count *= cases;
  return count;
}

double enumerateMaximum(std::span<const LogTerm> terms) {
  OutcomeSums sums(casesPerIndicator(terms));
  for (const LogTerm& term : terms) sums.add(term);
  return sums.maximum();
}

}  // namespace lavex
