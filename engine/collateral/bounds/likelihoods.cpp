#include "engine/collateral/bounds/likelihoods.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/numeric/blocked.h"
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

// A group's rows as integrateBlocked() takes them: aligned, each behind its blocks' maxima.
hwy::AlignedFreeUniquePtr<double[]> blocked(const RowGroup& group, std::size_t nodes,
                                            BlockedShape shape) {
  constexpr double kNothing = -1e30;
  const std::size_t count = group.rows.size() / nodes;
  auto storage = hwy::AllocateAligned<double>(count * shape.stride());
  std::fill_n(storage.get(), count * shape.stride(), kNothing);
  for (std::size_t r = 0; r < count; ++r) {
    double* ceilings = &storage[r * shape.stride()];
    double* values = ceilings + shape.ceilings;
    std::copy_n(&group.rows[r * nodes], nodes, values);
    for (std::size_t block = 0; block * kBlockNodes < nodes; ++block, values += kBlockNodes) {
      ceilings[block] = std::reduce(values, values + kBlockNodes, kNothing,
                                    [](double a, double b) { return a > b ? a : b; });
    }
  }
  return storage;
}

// Finds each outcome's row in one group's table.
class GroupTable {
 public:
  GroupTable(const RowGroup& group, const Cases& cases, std::size_t nodes)
      : rows_(blocked(group, nodes, BlockedShape(nodes))),
        first_(group.first),
        strides_(group.end - group.first) {
    auto stride = static_cast<std::ptrdiff_t>(BlockedShape(nodes).stride());
    for (std::size_t i = group.end; i-- > group.first; stride *= cases.counts[i]) {
      if (cases.counts[i] == 1) continue;
      strides_[i - first_] = stride;
      start_ += cases.skips[i] * stride;
    }
  }

  // Several outcomes at once, so that their sums overlap.
  static constexpr std::size_t kAtOnce = 4;
  void findRows(const std::array<const Category*, kAtOnce>& outcomes, const double** rows,
                std::size_t apart) const {
    std::array<std::ptrdiff_t, kAtOnce> offsets{};
    for (std::size_t i = 0; i < strides_.size(); ++i) {
      for (std::size_t j = 0; j < kAtOnce; ++j) offsets[j] += outcomes[j][first_ + i] * strides_[i];
    }
    for (std::size_t j = 0; j < kAtOnce; ++j) rows[j * apart] = &rows_[start_ + offsets[j]];
  }

 private:
  hwy::AlignedFreeUniquePtr<double[]> rows_;
  std::size_t first_;
  // How far each indicator's next case lies, and where category 0 of them all is.
  std::vector<std::ptrdiff_t> strides_;
  std::ptrdiff_t start_ = 0;
};

}  // namespace

std::vector<double> logProbabilities(const Mixture& mixture, std::span<const Category> outcomes) {
  const std::size_t n = mixture.indicators();
  const std::size_t nodes = mixture.nodes();
  std::vector<double> result(outcomes.size() / n);
  const Cases cases = casesIn(mixture, outcomes);
  // Larger groups pay only while they are reused, and while their rows stay in the cache.
  const std::size_t rowsMax = std::min(result.size() / 8, std::size_t{800'000} / (n * nodes) + 4);
  std::vector<GroupTable> tables;
  for (const RowGroup& group : groupRows(mixture, cases, rowsMax))
    tables.emplace_back(group, cases, nodes);

  constexpr std::size_t kBatch = 16 * GroupTable::kAtOnce;
  std::vector<const double*> rows(kBatch * tables.size());
  for (std::size_t first = 0; first < result.size(); first += kBatch) {
    const auto batch = std::span(result).subspan(first, std::min(kBatch, result.size() - first));
    for (std::size_t at = 0; at < batch.size(); at += GroupTable::kAtOnce) {
      std::array<const Category*, GroupTable::kAtOnce> some{};
      for (std::size_t j = 0; j < some.size(); ++j) {
        some[j] = &outcomes[std::min(first + at + j, result.size() - 1) * n];
      }
      for (std::size_t g = 0; g < tables.size(); ++g) {
        tables[g].findRows(some, &rows[at * tables.size() + g], tables.size());
      }
    }
    integrateBlocked(BlockedShape(nodes), std::span(rows).first(batch.size() * tables.size()),
                     batch);
  }
  return result;
}

}  // namespace lavex
