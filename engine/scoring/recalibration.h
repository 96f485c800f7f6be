#pragma once

#include <cstddef>
#include <vector>

#include "engine/scoring/forecasts.h"

// Corrections of a forecaster's habits. Probabilities count as at least 1e-6 from 0 and 1.
namespace lavex::scoring {

// p becomes logistic(slope * logit(p) + intercept), by maximum likelihood.
struct Platt {
  double slope = 1;
  double intercept = 0;

  static Platt fit(Claims claims);
  double operator()(double probability) const;
};

// The rising curve nearest to the outcomes, straight between its points and level beyond them.
// Having seen n claims, it stays 1 / (n + 2) away from 0 and 1.
struct Isotonic {
  std::vector<double> forecasts;
  std::vector<double> frequencies;

  static Isotonic fit(Claims claims);
  double operator()(double probability) const;
};

// Each option's probability is raised to the power 1 / temperature, and they are scaled to sum
// to 1. Fitted on the first `events` by maximum likelihood.
double fitTemperature(const Forecasts& forecasts, std::size_t events);

struct LaterScores {
  double brier = 0;
  double logLoss = 0;
};

struct Recalibration {
  std::size_t fittedEvents = 0;
  std::size_t judgedEvents = 0;
  Platt platt;
  double temperature = 1;
  // On the later events alone.
  LaterScores unchanged;
  LaterScores byPlatt;
  LaterScores byIsotonic;
  LaterScores byTemperature;
};

// Fits all three on the first `fittedEvents`, and judges them on the rest. With several options,
// Platt's and the isotonic curve apply to each, and the results are scaled to sum to 1.
Recalibration recalibrate(const Forecasts& forecasts, std::size_t fittedEvents);

}  // namespace lavex::scoring
