#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <random>
#include <span>

#include "tools/modelling/learn/families.h"
#include "tools/modelling/learn/sampling.h"

namespace lavex::learn {

inline double uniform(Random& random, double low = 0, double high = 1) {
  return std::uniform_real_distribution(low, high)(random);
}

// Inputs from -1 to 1, and outcomes with the log-odds that `truth` gives them. Each row is a
// moment.
inline Examples randomExamples(Random& random, std::size_t rows, std::size_t width,
                               const std::function<double(std::span<const float>)>& truth) {
  Examples examples{{.width = width}};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t input = 0; input < width; ++input)
      examples.inputs.values.push_back(static_cast<float>(uniform(random, -1, 1)));
    const double chance = 1 / (1 + std::exp(-truth(examples.inputs.view()[row])));
    examples.outcomes.push_back(uniform(random) < chance ? 1 : 0);
    examples.times.push_back(static_cast<double>(row));
  }
  return examples;
}

inline Predictor usualFit(const std::string& name, const Sample& sample) {
  const ModelFamily& family = familyNamed(name);
  return family.fit({sample, family.usualSettings(), 1, std::nullopt, 30}).predictor;
}

}  // namespace lavex::learn
