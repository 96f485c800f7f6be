#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tools/modelling/learn/model.h"

// A model's forecasts of a table of new events.
namespace lavex::learn {

struct RowForecast {
  std::size_t line = 0;
  std::string title;
  double probability = 0;
  std::optional<double> loading;
  // The features whose values the model has not seen the like of.
  std::vector<std::string> outside;
  std::optional<Explanation> explanation;
};

struct FeatureDrift {
  std::string feature;
  double stabilityIndex = 0;
};

struct Belief {
  // In the table's order, and without titles.
  std::vector<RowForecast> rows;
  std::vector<FeatureDrift> drift;
};

// Adds to the table's notes.
Belief beliefOf(const Model& model, files::Table& table, bool withExplanations);

std::string marketFileOf(const Belief& belief);
std::string beliefJson(const Model& model, const Belief& belief,
                       const std::vector<std::string>& notes);

}  // namespace lavex::learn
