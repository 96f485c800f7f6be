#include "engine/scenario/bounds/blend.h"

#include <algorithm>

#include "engine/numeric/vector.h"

namespace lavex::scenarios {
namespace {

bool identical(const Blend& blend, std::size_t first, std::size_t second) {
  return std::ranges::all_of(blend.tables, [&](std::span<const double> table) {
    for (std::size_t row = 0; row < table.size(); row += blend.size()) {
      if (table[row + first] != table[row + second]) return false;
    }
    return true;
  });
}

}  // namespace

bool Blend::isConstant() const {
  return std::ranges::all_of(tables, [](std::span<const double> table) { return table.empty(); });
}

void Blend::fix(std::size_t question, int category) {
  const double* logs = row(question, category);
  for (std::size_t k = 0; k < size(); ++k) logWeights[k] += logs[k];
  tables[question] = {};
}

double Blend::logValue(std::span<const Category> outcome) const {
  PerScenario sums{};
  std::ranges::copy(logWeights, sums.begin());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const double* logs = row(i, outcome[i]);
    for (std::size_t k = 0; k < size(); ++k) sums[k] += logs[k];
  }
  return logSumExp(std::span(sums).first(size()));
}

Blend Blend::joined(std::vector<double>& storage) const {
  std::vector<std::size_t> kept;
  Blend result;
  for (std::size_t k = 0; k < size(); ++k) {
    const auto twin =
        std::ranges::find_if(kept, [&](std::size_t other) { return identical(*this, k, other); });
    if (twin == kept.end()) {
      kept.push_back(k);
      result.logWeights.push_back(logWeights[k]);
    } else {
      double& logWeight = result.logWeights[twin - kept.begin()];
      logWeight = logSumExp(std::array{logWeight, logWeights[k]});
    }
  }
  if (kept.size() == size()) return *this;

  for (const std::span<const double> table : tables) {
    for (std::size_t row = 0; row < table.size(); row += size()) {
      for (const std::size_t k : kept) storage.push_back(table[row + k]);
    }
  }
  const double* next = storage.data();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    next += result.tables.emplace_back(next, categories(i) * kept.size()).size();
  }
  return result;
}

bool sameTable(std::span<const double> first, std::span<const double> second) {
  return first.size() == second.size() &&
         (first.data() == second.data() || std::ranges::equal(first, second));
}

int Ratio::categories(std::size_t question) const {
  return std::max(top.categories(question), bottom.categories(question));
}

void Ratio::fix(std::size_t question, int category) {
  top.fix(question, category);
  bottom.fix(question, category);
}

double Ratio::value(std::span<const Category> outcome) const {
  return scale * (top.logValue(outcome) - bottom.logValue(outcome));
}

}  // namespace lavex::scenarios
