#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/modelling/learn/families.h"
#include "tools/modelling/learn/parts.h"

namespace lavex::learn {

struct TuningOptions {
  // The settings to try for each family, and the stretches of the tuning part to try them on.
  std::size_t trials = 4;
  std::size_t folds = 2;
  // If given, each fit takes only about this many of the latest rows before it.
  std::optional<std::size_t> slidingRows;
  std::optional<double> halfLife;
  std::uint64_t seed = 1;

  // What a model that forecasts the rows from `last` on is fitted to.
  Sample sampleBefore(const Examples& examples, std::size_t last) const;
};

struct Trial {
  Settings settings;
  // On the tuning part.
  double logLoss = 0;
  // The mean over the folds.
  std::size_t rounds = 0;
};

struct TunedModel {
  std::string family;
  std::vector<Trial> trials;
  Trial best;
  // With the best settings, fitted to the training and tuning parts.
  Predictor predictor;
  // For each row, by a fit to earlier rows alone. Missing in the training part.
  std::vector<double> logOdds;
};

std::vector<TunedModel> tune(const std::vector<ModelFamily>& families, const Examples& examples,
                             const Parts& parts, const TuningOptions& options,
                             const std::function<void(double)>& progress);

}  // namespace lavex::learn
