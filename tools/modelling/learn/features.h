#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tools/modelling/learn/frame.h"
#include "tools/modelling/learn/inputs.h"
#include "tools/modelling/learn/trailing.h"

namespace lavex::learn {

enum class FeatureKind : std::uint8_t { number, logOdds, category, product, ratio, trailing };

// One thing that a model knows about a row.
struct Feature {
  std::string name;
  FeatureKind kind = FeatureKind::number;
  // The row's own columns that it is made from.
  std::vector<std::string> columns;
  // The labels that a category tells apart. Each is an input of 1 or 0.
  std::vector<std::string> levels;
  // For a trailing feature.
  std::size_t trail = 0;
  std::size_t side = 0;
  Statistic statistic = Statistic::lag;
  std::size_t length = 1;

  std::size_t width() const { return kind == FeatureKind::category ? levels.size() : 1; }
};

// A feature with its value in each row of a frame. A category's value is a place in `levels`, or
// their number for any other label.
struct FeatureColumn {
  Feature feature;
  std::vector<double> values;
};

// The feature of a column by itself. A category takes its levels from the given rows.
Feature featureOf(const Column& column, std::span<const std::size_t> rows);

// For each side: the lags up to `lags`, the last change, and the statistics over each window.
std::vector<Feature> trailingFeatures(const std::vector<Trail>& trails, std::size_t lags,
                                      const std::vector<std::size_t>& windows);

// The trails must have been extended by the frame.
std::vector<FeatureColumn> computeFeatures(const std::vector<Feature>& features,
                                           const std::vector<Trail>& trails, const Frame& frame);

InputMatrix encode(const std::vector<FeatureColumn>& columns, std::span<const std::size_t> rows);

// For each input, the place of its feature.
std::vector<std::size_t> featureOfEachInput(const std::vector<FeatureColumn>& columns);

}  // namespace lavex::learn
