#include "engine/families/scenario/bounds/class_mixture.h"

#include <algorithm>

#include "engine/numeric/vector.h"

namespace lavex::scenarios {

bool ClassMixture::isConstant() const {
  return std::ranges::all_of(tables, [](std::span<const double> table) { return table.empty(); });
}

void ClassMixture::fix(std::size_t question, int category) {
  const double* logs = row(question, category);
  for (std::size_t k = 0; k < size(); ++k) logWeights[k] += logs[k];
  tables[question] = {};
}

double ClassMixture::logValue(std::span<const Category> outcome) const {
  PerScenario sums{};
  std::ranges::copy(logWeights, sums.begin());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const double* logs = row(i, outcome[i]);
    for (std::size_t k = 0; k < size(); ++k) sums[k] += logs[k];
  }
  return logSumExp(std::span(sums).first(size()));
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
