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

Blend multiplied(const Blend& first, const Blend& second, std::span<const int> categories,
                 std::deque<std::vector<double>>& storage) {
  const auto addPairs = [&](const double* left, const double* right, std::vector<double>& sums) {
    for (std::size_t j = 0; j < first.size(); ++j) {
      for (std::size_t k = 0; k < second.size(); ++k) sums.push_back(left[j] + right[k]);
    }
  };
  Blend product;
  addPairs(first.logWeights.data(), second.logWeights.data(), product.logWeights);
  for (std::size_t i = 0; i < categories.size(); ++i) {
    std::vector<double>& table = storage.emplace_back();
    for (int category = 0; category < std::max(first.categories(i), second.categories(i));
         ++category) {
      addPairs(first.row(i, category), second.row(i, category), table);
    }
    table.resize(categories[i] * product.size());
    product.tables.emplace_back(table);
  }
  return product;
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

std::optional<Ratio> productOf(const Ratio& first, const Ratio& second,
                               std::deque<std::vector<double>>& storage) {
  if (first.scale != second.scale || first.top.size() * second.top.size() > kBlendMax ||
      first.bottom.size() * second.bottom.size() > kBlendMax) {
    return std::nullopt;
  }
  std::vector<int> categories;
  for (std::size_t i = 0; i < first.questions(); ++i) {
    const auto [fewer, more] = std::minmax({first.categories(i), second.categories(i)});
    categories.push_back(more + (fewer > 0 ? 1 : 0));
  }
  return Ratio{multiplied(first.top, second.top, categories, storage),
               multiplied(first.bottom, second.bottom, categories, storage), first.scale};
}

}  // namespace lavex::scenarios
