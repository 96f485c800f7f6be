#include "engine/bounds/likelihoods.h"

#include <algorithm>

#include "engine/bounds/cone.h"
#include "engine/numeric/vector.h"

namespace lavex {
namespace {

// A run of indicators with the summed row of each joint case, so that one addition covers them all.
struct RowGroup {
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<double> rows;
};

constexpr std::size_t kBlockNodes = 8;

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
    rows.reserve(group.rows.size() * cases.counts[i]);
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

// Puts each row's maximum over every block of nodes in front of it.
void prependCeilings(RowGroup& group, std::size_t nodes) {
  std::vector<double> rows;
  rows.reserve(group.rows.size() / nodes * (nodes + nodes / kBlockNodes + 1));
  for (auto row = group.rows.begin(); row != group.rows.end(); row += nodes) {
    for (std::size_t k = 0; k < nodes; k += kBlockNodes) {
      rows.push_back(*std::max_element(row + k, row + std::min(k + kBlockNodes, nodes)));
    }
    rows.insert(rows.end(), row, row + nodes);
  }
  group.rows = std::move(rows);
}

// An outcome's weight lies on a few nodes, and the summed ceilings show which blocks to skip.
double integrate(std::span<const double* const> rows, std::span<double> ceilings,
                 std::span<double> sum) {
  sumRows(rows, 0, ceilings);
  const std::size_t best = std::ranges::find(ceilings, maximum(ceilings)) - ceilings.begin();
  const std::size_t sampled = std::min(best * kBlockNodes + kBlockNodes / 2, sum.size() - 1);
  double least = -kNegligibleDrop;
  for (const double* row : rows) least += row[ceilings.size() + sampled];
  std::size_t first = 0;
  std::size_t end = ceilings.size();
  while (ceilings[first] < least) ++first;
  while (ceilings[end - 1] < least) --end;
  sum = sum.first(std::min(end * kBlockNodes, sum.size()) - first * kBlockNodes);
  sumRows(rows, ceilings.size() + first * kBlockNodes, sum);
  return logSumExp(sum);
}

}  // namespace

std::vector<double> logProbabilities(const Mixture& mixture, std::span<const Category> outcomes) {
  const std::size_t n = mixture.indicators();
  const std::size_t nodes = mixture.nodes();
  std::vector<double> result(outcomes.size() / n);
  const Cases cases = casesIn(mixture, outcomes);
  // Larger groups pay only while they are reused, and while their rows stay in the cache.
  const std::size_t rowsMax = std::min(result.size() / 8, std::size_t{400'000} / (n * nodes) + 4);
  std::vector<RowGroup> groups = groupRows(mixture, cases, rowsMax);
  std::vector<double> ceilings((nodes + kBlockNodes - 1) / kBlockNodes);
  // How far each indicator's next case lies in its group's rows.
  std::vector<int> strides(n);
  for (RowGroup& group : groups) {
    prependCeilings(group, nodes);
    int stride = static_cast<int>(ceilings.size() + nodes);
    for (std::size_t i = group.end; i-- > group.first; stride *= cases.counts[i]) {
      strides[i] = cases.counts[i] > 1 ? stride : 0;
    }
  }

  std::vector<int> offsets(n);
  std::vector<const double*> rows(groups.size());
  std::vector<double> sum(nodes);
  for (std::size_t index = 0; index < result.size(); ++index) {
    const Category* outcome = &outcomes[index * n];
    for (std::size_t i = 0; i < n; ++i) offsets[i] = (outcome[i] + cases.skips[i]) * strides[i];
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const double* row = groups[g].rows.data();
      for (std::size_t i = groups[g].first; i < groups[g].end; ++i) row += offsets[i];
      rows[g] = row;
    }
    result[index] = integrate(rows, ceilings, sum);
  }
  return result;
}

}  // namespace lavex
