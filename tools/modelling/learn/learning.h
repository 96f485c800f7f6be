#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/modelling/learn/evaluation.h"
#include "tools/modelling/learn/leaks.h"
#include "tools/modelling/learn/model.h"
#include "tools/modelling/learn/roles.h"
#include "tools/modelling/learn/screening.h"

// From a table of past events to a tested model.
namespace lavex::learn {

struct LearningOptions {
  RoleNames names;
  std::size_t lags = 1;
  std::vector<std::size_t> windows;
  double testShare = 0.2;
  // A value of the order's column.
  std::string testFrom;
  // The simplest first.
  std::vector<ModelFamily> families;
  TuningOptions tuning;
  // By default it is chosen for each model.
  std::optional<CalibrationMethod> calibration;
  // The model in use, to test the chosen one against.
  std::optional<Model> incumbent;
  std::function<void(double)> progress = [](double /*done*/) {};
};

struct PartSummary {
  std::string name;
  std::size_t rows = 0;
  std::string from;
  std::string to;
};

// A model, or something that models are compared with.
struct Result {
  std::string name;
  scoring::Summary test;
  // The rest is for models. This score, on the tuning and calibration parts, chooses among them.
  double heldOutBrier = 0;
  CalibrationMethod calibration = CalibrationMethod::none;
  Trial best;
  std::vector<Trial> trials;
};

// What a feature does to the forecasts of a sample of the test part.
struct FeatureEffect {
  FeatureColumn column;
  std::vector<double> shapValues;
  // Their mean size.
  double importance = 0;
};

struct Learned {
  Model model;
  std::vector<PartSummary> parts;
  std::vector<Leak> leaks;
  // Those of their columns that the user insisted on.
  std::vector<std::string> keptLeaks;
  std::vector<DroppedFeature> dropped;
  std::vector<Result> models;
  Result baseRate;
  std::optional<Result> baseline;
  std::optional<Result> incumbent;
  // Each model with each simpler one, with the base rate, and with the baseline.
  std::vector<Pairing> pairings;
  // The chosen model with the one in use.
  std::optional<Pairing> challenge;
  // The most important first.
  std::vector<FeatureEffect> effects;

  // Whether the model is to be used: there was none before, or it is better beyond chance.
  bool isAdopted() const;
};

// Adds to the table's notes.
Learned learnFrom(files::Table& table, const LearningOptions& options);

}  // namespace lavex::learn
