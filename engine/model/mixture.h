#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/model/answers.h"
#include "engine/numeric/rows.h"

namespace lavex {

// A state as a finite mixture over nodes k, which are quadrature points or scenarios:
//
//   P(x) = sum_k exp(logWeights[k] + sum_i row(i, x_i)[k])
//
// Enumeration, bounds and analysis work on this, whatever the family.
class Mixture {
 public:
  // `categories` has one count per indicator. Rows start at 0, so an indicator whose rows are
  // never filled is left out.
  Mixture(std::size_t nodes, std::span<const int> categories);

  std::size_t nodes() const { return logWeights.size(); }
  std::size_t indicators() const { return firstRow_.size() - 1; }
  int categories(std::size_t indicator) const {
    return static_cast<int>(firstRow_[indicator + 1] - firstRow_[indicator]);
  }

  // log P(category | node) at each node.
  std::span<const double> row(std::size_t indicator, int category) const {
    return {rows_.data() + (firstRow_[indicator] + category) * nodes(), nodes()};
  }
  // All of an indicator's rows, category after category.
  std::span<double> rows(std::size_t indicator) {
    return {rows_.data() + firstRow_[indicator] * nodes(), categories(indicator) * nodes()};
  }

  bool operator==(const Mixture&) const = default;

  std::vector<double> logWeights;
  // For each latent, its displayed value at each node. Empty where nodes are scenarios.
  std::vector<std::vector<double>> latents;

 private:
  std::vector<std::size_t> firstRow_;
  std::vector<double> rows_;
};

inline Rows rowsOf(const Mixture& mixture, std::size_t indicator) {
  return {mixture.row(indicator, 0).data(), static_cast<std::size_t>(mixture.categories(indicator)),
          mixture.nodes(), mixture.nodes()};
}

}  // namespace lavex
