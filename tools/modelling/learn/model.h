#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/modelling/learn/calibration.h"
#include "tools/modelling/learn/ranges.h"

namespace lavex::learn {

struct Loadings {
  // The columns that say which rows resolve together, and which recurring question a row is.
  std::string event;
  std::string question;
  double common = 0;
  std::map<std::string, double> byQuestion;
  std::size_t events = 0;
};

// All that forecasting needs.
struct Model {
  // Counts up from 1 as one model replaces another.
  int version = 1;
  std::string family;
  std::string outcome;
  Layout layout;
  // The last time that fitting or calibration saw, and the last of the whole table.
  double learnedUntil = 0;
  double lastTime = 0;

  std::vector<Trail> trails;
  std::vector<Feature> features;
  std::vector<TrainingRange> ranges;
  Predictor predictor;
  Calibration calibration;
  // Training rows, with which explanations compare a row.
  InputMatrix background;
  std::optional<Loadings> loadings;
};

Model loadModel(const std::string& path);
// The file is replaced whole or not at all, since a bot may be reading it.
void saveModel(const Model& model, const std::string& path);

struct Prediction {
  std::vector<FeatureColumn> columns;
  std::vector<double> probabilities;
};

// For each row of a frame with the model's layout.
Prediction predict(const Model& model, const Frame& frame);

// In log-odds. Its parts add up to the forecast.
struct Explanation {
  // The mean of the background rows.
  double base = 0;
  // The SHAP value of each feature.
  std::vector<double> values;
  double calibration = 0;
};

std::vector<Explanation> explain(const Model& model, const std::vector<FeatureColumn>& columns,
                                 std::span<const std::size_t> rows);

}  // namespace lavex::learn
