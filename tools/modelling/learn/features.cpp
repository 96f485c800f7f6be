#include "tools/modelling/learn/features.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "tools/modelling/learn/parallel.h"

namespace lavex::learn {
namespace {

constexpr std::size_t kLevelsMax = 64;
constexpr std::size_t kLevelRowsMin = 5;

std::vector<std::string> commonLabels(const Column& column, std::span<const std::size_t> rows) {
  std::vector<std::size_t> counts(column.labels.size());
  for (const std::size_t row : rows) ++counts[static_cast<std::size_t>(column.values[row])];
  std::vector<std::size_t> common;
  for (std::size_t label = 0; label < counts.size(); ++label) {
    if (counts[label] >= kLevelRowsMin) common.push_back(label);
  }
  std::ranges::sort(common, [&](std::size_t one, std::size_t other) {
    return std::tie(counts[other], column.labels[one]) <
           std::tie(counts[one], column.labels[other]);
  });
  std::vector<std::string> labels(std::min(common.size(), kLevelsMax));
  for (std::size_t at = 0; at < labels.size(); ++at) labels[at] = column.labels[common[at]];
  return labels;
}

std::vector<double> levelsOfRows(const Feature& feature, const Column& column) {
  std::vector<std::string> keys(feature.levels.size());
  std::ranges::transform(feature.levels, keys.begin(), keyOf);
  std::vector<double> levels;
  levels.reserve(column.labels.size());
  for (const std::string& label : column.labels)
    levels.push_back(static_cast<double>(std::ranges::find(keys, keyOf(label)) - keys.begin()));
  std::vector<double> values = column.values;
  for (double& value : values) value = levels[static_cast<std::size_t>(value)];
  return values;
}

std::vector<double> valuesOf(const Feature& feature, const std::vector<Trail>& trails,
                             const Frame& frame) {
  if (feature.kind == FeatureKind::trailing)
    return trails[feature.trail].statistics(frame, feature.side, feature.statistic, feature.length);
  const Column& first = frame[feature.columns.front()];
  if (feature.kind == FeatureKind::category) return levelsOfRows(feature, first);
  const std::vector<double>& second = frame[feature.columns.back()].values;
  std::vector<double> values = first.values;
  for (std::size_t row = 0; row < values.size(); ++row) {
    double& value = values[row];
    if (feature.kind == FeatureKind::product) value *= second[row];
    if (feature.kind == FeatureKind::ratio) value /= second[row];
    if (feature.kind == FeatureKind::logOdds)
      value = logOdds(std::clamp(value, kProbabilityMin, kProbabilityMax));
    if (std::abs(value) > std::numeric_limits<float>::max()) value = kMissing;
  }
  return values;
}

}  // namespace

Feature featureOf(const Column& column, std::span<const std::size_t> rows) {
  Feature feature{column.spec.name, FeatureKind::number, {column.spec.name}};
  if (column.spec.kind == ColumnKind::probability) feature.kind = FeatureKind::logOdds;
  if (column.spec.kind == ColumnKind::category) {
    feature.kind = FeatureKind::category;
    feature.levels = commonLabels(column, rows);
  }
  return feature;
}

std::vector<Feature> trailingFeatures(const std::vector<Trail>& trails, std::size_t lags,
                                      const std::vector<std::size_t>& windows) {
  std::vector<Feature> features;
  for (std::size_t at = 0; at < trails.size(); ++at) {
    const Trail& trail = trails[at];
    for (std::size_t side = 0; side < trail.columns.size(); ++side) {
      const std::string subject =
          (trail.groups.empty() ? "" : trail.groups[side] + " ") + trail.columns[side];
      const auto add = [&](Statistic statistic, const char* word, std::size_t length) {
        features.push_back({.name = fmt::format("{} {} {}", subject, word, length),
                            .kind = FeatureKind::trailing,
                            .trail = at,
                            .side = side,
                            .statistic = statistic,
                            .length = length});
      };
      for (std::size_t lag = 1; lag <= lags; ++lag) add(Statistic::lag, "lag", lag);
      add(Statistic::change, "change", 2);
      for (const std::size_t window : windows) {
        add(Statistic::mean, "mean", window);
        add(Statistic::spread, "sd", window);
        add(Statistic::minimum, "min", window);
        add(Statistic::maximum, "max", window);
      }
    }
  }
  return features;
}

std::vector<FeatureColumn> computeFeatures(const std::vector<Feature>& features,
                                           const std::vector<Trail>& trails, const Frame& frame) {
  std::vector<FeatureColumn> columns(features.size());
  inParallel(features.size(), [&](std::size_t at) {
    columns[at] = {features[at], valuesOf(features[at], trails, frame)};
  });
  return columns;
}

InputMatrix encode(const std::vector<FeatureColumn>& columns, std::span<const std::size_t> rows) {
  InputMatrix matrix{.width = featureOfEachInput(columns).size()};
  matrix.values.resize(rows.size() * matrix.width);
  float* input = matrix.values.data();
  for (const std::size_t row : rows) {
    for (const auto& [feature, values] : columns) {
      if (feature.kind != FeatureKind::category) {
        *input = static_cast<float>(values[row]);
      } else if (const auto level = static_cast<std::size_t>(values[row]);
                 level < feature.levels.size()) {
        input[level] = 1;
      }
      input += feature.width();
    }
  }
  return matrix;
}

std::vector<std::size_t> featureOfEachInput(const std::vector<FeatureColumn>& columns) {
  std::vector<std::size_t> owners;
  for (std::size_t at = 0; at < columns.size(); ++at)
    owners.insert(owners.end(), columns[at].feature.width(), at);
  return owners;
}

}  // namespace lavex::learn
