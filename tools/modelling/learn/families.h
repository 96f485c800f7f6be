#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/modelling/learn/fitting.h"

namespace lavex::learn {

struct Hyperparameter {
  std::string name;
  double usual = 0;
  // The range of the search, which is even in the logarithm.
  double low = 0;
  double high = 0;
  bool isWhole = false;
};

// A kind of model.
struct ModelFamily {
  std::string name;
  Fit (*fit)(const FitRequest&);
  std::vector<Hyperparameter> hyperparameters;

  Settings usualSettings() const;
  // The usual settings, and then a Latin hypercube sample of the ranges.
  std::vector<Settings> settingsToTry(std::size_t count, std::uint64_t seed) const;
};

// The simplest comes first.
const std::vector<ModelFamily>& modelFamilies();
const ModelFamily& familyNamed(const std::string& name);

}  // namespace lavex::learn
