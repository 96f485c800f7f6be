#include "engine/bounds/likelihoods.h"

#include <algorithm>

#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// A run of indicators with the summed row of each joint case, so that one addition covers them all.
struct RowGroup {
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<double> rows;
};

// Each indicator's number of cases. Case 0 is "left out" where that occurs; `skips` is 1 there.
struct Cases {
  std::vector<int> counts;
  std::vector<int> skips;
};

Cases casesIn(const Mixture& mixture, std::span<const Category> outcomes) {
  const std::size_t n = mixture.indicators();
  std::vector<Category> least(n);
  for (std::size_t at = 0; at < outcomes.size(); at += n) {
    for (std::size_t i = 0; i < n; ++i) least[i] = std::min(least[i], outcomes[at + i]);
  }
  Cases cases;
  for (std::size_t i = 0; i < n; ++i) {
    cases.skips.push_back(-least[i]);
    cases.counts.push_back(mixture.categories(i) == 0 ? 1 : mixture.categories(i) - least[i]);
  }
  return cases;
}

std::vector<RowGroup> groupRows(const Mixture& mixture, const Cases& cases, std::size_t rowsMax) {
  const std::size_t nodes = mixture.nodes();
  std::vector<RowGroup> groups{{0, 0, mixture.logWeights}};
  for (std::size_t i = 0; i < mixture.indicators(); ++i) {
    if (groups.back().rows.size() / nodes * cases.counts[i] > rowsMax) {
      groups.push_back({i, i, std::vector<double>(nodes)});
    }
    RowGroup& group = groups.back();
    std::vector<double> rows;
    for (auto row = group.rows.begin(); row != group.rows.end(); row += nodes) {
      for (int c = -cases.skips[i]; c < cases.counts[i] - cases.skips[i]; ++c) {
        rows.insert(rows.end(), row, row + nodes);
        if (c >= 0 && c < mixture.categories(i)) {
          addScaled(std::span(rows).last(nodes), 1, mixture.row(i, c));
        }
      }
    }
    group.rows = std::move(rows);
    group.end = i + 1;
  }
  return groups;
}

}  // namespace

std::vector<double> logProbabilities(const Mixture& mixture, std::span<const Category> outcomes) {
  const std::size_t n = mixture.indicators();
  const std::size_t nodes = mixture.nodes();
  std::vector<double> result(outcomes.size() / n);
  const Cases cases = casesIn(mixture, outcomes);
  // Larger groups pay only while they are reused, and while their rows stay in the cache.
  const std::size_t rowsMax = std::min(result.size() / 8, std::size_t{400'000} / (n * nodes) + 4);
  const std::vector<RowGroup> groups = groupRows(mixture, cases, rowsMax);

  std::vector<const double*> rows(groups.size());
  std::vector<double> sum(nodes);
  for (std::size_t index = 0; index < result.size(); ++index) {
    const Category* outcome = &outcomes[index * n];
    for (std::size_t g = 0; g < groups.size(); ++g) {
      std::size_t row = 0;
      for (std::size_t i = groups[g].first; i < groups[g].end; ++i) {
        if (cases.counts[i] > 1) row = row * cases.counts[i] + (outcome[i] + cases.skips[i]);
      }
      rows[g] = &groups[g].rows[row * nodes];
    }
    result[index] = logSumExpOfRows(rows, sum);
  }
  return result;
}

}  // namespace lavex
