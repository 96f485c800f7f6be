#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/analysis/belief.h"
#include "tools/modelling/fit/expectation.h"
#include "tools/modelling/fit/fit.h"
#include "tools/modelling/fit/maximize.h"

namespace lavex::fit {

// Latent classes: within a scenario, questions are independent and numbers are normal.
//
// A point lists, scenario after scenario, the root of its weight and then for each item either
// the angle whose squared sine is P(YES), or a mean and the root of the variance above a floor.
// A choice has a root for each answer, whose square is in proportion to its probability.
// So a probability of 0 or 1, where maxima often lie, is an ordinary point of the search.
class ScenarioModel {
 public:
  ScenarioModel(const Design& design, std::size_t scenarios);

  // Each scenario starts between a random case and the average.
  std::vector<double> start(analysis::UniformSampler& sampler) const;
  Evaluation evaluation(std::span<const double> point, bool withInformation) const;
  // Sets the weights and the forecasts.
  void describe(std::span<const double> point, Fit& fit) const;

 private:
  std::vector<double> weights(std::span<const double> point) const;
  Rows table(std::span<const double> point) const;

  const Design& design_;
  Expectation expectation_;
  std::size_t scenarios_;
  // Parameters per scenario.
  std::size_t stride_ = 1;
};

}  // namespace lavex::fit
