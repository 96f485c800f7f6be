#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/modelling/learn/predictor.h"

namespace lavex::learn {

struct Sample {
  Inputs inputs;
  // Each is 1 or 0.
  std::span<const float> outcomes;
  // With a mean of 1. Empty where all rows count the same.
  std::vector<float> weights;

  float weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  // With half a row added to each side, so that it is never 0 or 1.
  double baseRate() const;
};

// The rows that have an outcome, in order of time.
struct Examples {
  InputMatrix inputs;
  std::vector<float> outcomes;
  std::vector<double> times;

  // A row's weight halves for each `halfLife` by which it is older than the last.
  Sample sample(RowRange range, std::optional<double> halfLife = {}) const;
};

// Hyperparameters, by name.
using Settings = std::map<std::string, double>;

struct FitRequest {
  Sample training;
  Settings settings;
  std::uint64_t seed = 0;
  // A model that is fitted in rounds stops when they no longer help on these rows, and keeps its
  // best round. Without them it runs for `rounds`.
  std::optional<Sample> validation;
  std::size_t rounds = 0;
};

struct Fit {
  Predictor predictor;
  // Of boosting, or a network's epochs.
  std::size_t rounds = 0;
};

Fit fitLogistic(const FitRequest& request);
Fit fitForest(const FitRequest& request);
// Grows trees leaf-wise if the settings have `leaves`, and else level-wise.
Fit fitBoosting(const FitRequest& request);
Fit fitNetwork(const FitRequest& request);

double logLossAt(double logOdds, double outcome);
double meanLogLoss(std::span<const double> logOdds, std::span<const float> outcomes);

class EarlyStopping {
 public:
  explicit EarlyStopping(std::size_t patience) : patience_(patience) {}

  // Takes the loss after one more round, and returns whether that round is the best so far.
  bool improves(double loss);
  bool isOver() const { return rounds_ >= bestRounds_ + patience_; }
  std::size_t bestRounds() const { return bestRounds_; }

 private:
  std::size_t patience_;
  std::size_t rounds_ = 0;
  std::size_t bestRounds_ = 0;
  double bestLoss_ = 0;
};

}  // namespace lavex::learn
