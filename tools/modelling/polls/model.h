#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tools/modelling/polls/evidence.h"

namespace lavex::polls {

// A normal belief about one state's margin on election day.
struct Outlook {
  double margin = 0;
  // The variance of the error that every state has in common, and of the state's own.
  double sharedVariance = 0;
  double localVariance = 0;

  double sd() const;
  // That the margin is above 0, but no nearer than `least` to 0 or 1.
  double probability(double least) const;
  // The correlation of this margin with the common error.
  double loading() const;
};

// Adds a model to `lavex polls` and `lavex replay`, from one new file in models/:
//
//   const Model kAverage("average", 0.001, forecastByAverage);
struct Model {
  // One outlook for each of the evidence's states.
  using Forecaster = std::function<std::vector<Outlook>(const Evidence&)>;

  Model(std::string modelName, double leastProbability, Forecaster forecaster);

  // By name.
  static std::map<std::string, const Model*>& all();
  // Refuses a name that no model has.
  static const Model& named(const std::string& name);

  std::string name;
  // No probability comes nearer than this to 0 or 1.
  double probabilityMin;
  Forecaster forecast;
};

}  // namespace lavex::polls
