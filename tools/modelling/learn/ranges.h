#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tools/modelling/learn/features.h"

namespace lavex::learn {

// Up to `count` bins that hold about as many of the values each, and a last one for missing values.
struct QuantileBins {
  // Each is the least value of a bin after the first.
  std::vector<double> edges;

  static QuantileBins of(const std::vector<double>& values, std::span<const std::size_t> rows,
                         std::size_t count);
  std::size_t size() const { return edges.size() + 2; }
  std::size_t binOf(double value) const;
};

// How a feature's values were spread in the rows that a model was fitted to.
struct TrainingRange {
  double low = 0;
  double high = 0;
  QuantileBins bins;
  std::vector<double> shares;

  static TrainingRange of(const FeatureColumn& column, std::span<const std::size_t> rows);

  bool hadMissing() const { return shares.back() > 0; }
  // The population stability index: the sum over bins of (new - old) log(new / old).
  double stabilityIndex(const std::vector<double>& values) const;
  // Whether that index is large, by more than so few values could make it by chance.
  bool hasDrifted(const std::vector<double>& values) const;
};

}  // namespace lavex::learn
