#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/model/answers.h"
#include "engine/model/limits.h"

namespace lavex::scenarios {

// One number per scenario. Entries past the number of scenarios are unused.
using PerScenario = std::array<double, kScenariosMax>;

// A sum over scenarios k, as a function of the outcome x:
//
//   sum_k exp(logWeights[k] + sum_i row(i, x_i)[k])
//
// It borrows its tables from a state, so it is cheap to copy and to branch on.
struct ClassMixture {
  std::vector<double> logWeights;
  // For each question, log P(category | scenario), category after category. Empty if left out.
  std::vector<std::span<const double>> tables;

  std::size_t size() const { return logWeights.size(); }
  int categories(std::size_t question) const {
    return static_cast<int>(tables[question].size() / size());
  }
  // Zeros for kLeftOut, and for a question that it does not hold.
  const double* row(std::size_t question, int category) const {
    static constexpr PerScenario kZeros{};
    const std::span<const double> table = tables[question];
    return table.empty() || category < 0 ? kZeros.data() : table.data() + category * size();
  }
  bool isConstant() const;

  // Moves one question's answer into the weights.
  void fix(std::size_t question, int category);
  double logValue(std::span<const Category> outcome) const;
};

bool sameTable(std::span<const double> first, std::span<const double> second);

// The function scale * log(top / bottom), with a positive scale.
struct Ratio {
  ClassMixture top;
  ClassMixture bottom;
  double scale = 1;

  std::size_t questions() const { return top.tables.size(); }
  int categories(std::size_t question) const;
  bool changes(std::size_t question) const {
    return !sameTable(top.tables[question], bottom.tables[question]);
  }
  void fix(std::size_t question, int category);
  double value(std::span<const Category> outcome) const;
};

}  // namespace lavex::scenarios
