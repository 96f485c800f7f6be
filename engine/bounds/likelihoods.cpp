#include "engine/bounds/likelihoods.h"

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

}  // namespace

std::vector<double> logProbabilities(const Mixture& mixture, std::span<const Category> outcomes) {
  const std::size_t n = mixture.indicators();
  const std::size_t nodes = mixture.nodes();
  std::vector<double> result(outcomes.size() / n);
  const Cases cases = casesIn(mixture, outcomes);
  // Larger groups pay only while they are reused, and while their rows stay in the cache.
  const std::size_t rowsMax = std::min(result.size() / 8, std::size_t{800'000} / (n * nodes) + 4);
  const std::vector<RowGroup> groups = groupRows(mixture, cases, rowsMax);
  const BlockedShape shape(nodes);
  std::vector<hwy::AlignedFreeUniquePtr<double[]>> tables;
  // How far each indicator's next case lies in its group's rows.
  std::vector<int> strides(n);
  for (const RowGroup& group : groups) {
    tables.push_back(blocked(group, nodes, shape));
    int stride = static_cast<int>(shape.stride());
    for (std::size_t i = group.end; i-- > group.first; stride *= cases.counts[i]) {
      strides[i] = cases.counts[i] > 1 ? stride : 0;
    }
  }

  constexpr std::size_t kBatch = 64;
  std::vector<const double*> rows(kBatch * groups.size());
  for (std::size_t first = 0; first < result.size(); first += kBatch) {
    const auto batch = std::span(result).subspan(first, std::min(kBatch, result.size() - first));
    for (std::size_t g = 0; g < groups.size(); ++g) {
      std::array<int, kBatch> offsets{};
      int skipped = 0;
      for (std::size_t i = groups[g].first; i < groups[g].end; ++i) {
        const Category* answers = &outcomes[first * n + i];
        for (std::size_t j = 0; j < batch.size(); ++j) offsets[j] += answers[j * n] * strides[i];
        skipped += cases.skips[i] * strides[i];
      }
      for (std::size_t j = 0; j < batch.size(); ++j) {
        rows[j * groups.size() + g] = &tables[g][skipped + offsets[j]];
      }
    }
    integrateBlocked(shape, std::span(rows).first(batch.size() * groups.size()), batch);
  }
  return result;
}

}  // namespace lavex
