#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "tools/modelling/learn/inputs.h"

// Fitted models. Each turns a row of inputs into log-odds.
namespace lavex::learn {

struct TreeNode {
  // A leaf's log-odds, or else the least value that goes right.
  float value = 0;
  std::uint32_t input = 0;
  // Children come after their parent, so 0 marks a leaf.
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  bool sendsMissingLeft = false;

  bool isLeaf() const { return left == 0; }
  std::uint32_t childFor(std::span<const float> row) const {
    return (std::isnan(row[input]) ? sendsMissingLeft : row[input] < value) ? left : right;
  }
};

using Tree = std::vector<TreeNode>;

// The sum of the trees' leaves and the intercept.
struct Ensemble {
  double intercept = 0;
  std::vector<Tree> trees;
};

// One input as a network sees it: held within its training range, standardized, and 0 if missing.
struct Scaling {
  std::size_t input = 0;
  // If so, what is standardized is 1 where the input is missing and 0 elsewhere.
  bool marksMissing = false;
  double low = 0;
  double high = 1;
  double mean = 0;
  double deviation = 1;

  double operator()(std::span<const float> row) const {
    const double value = marksMissing ? static_cast<double>(std::isnan(row[input])) : row[input];
    return std::isnan(value) ? 0 : (std::clamp(value, low, high) - mean) / deviation;
  }
};

// Leaves out what is the same in every row.
std::vector<Scaling> scalingsOf(Inputs inputs);

struct Layer {
  // A row for each input, and a column for each unit.
  std::vector<double> weights;
  std::vector<double> biases;

  // The units' sums, row after row.
  std::vector<double> sums(std::span<const double> inputs, std::size_t rows) const;
};

// Layers of SiLU units, whose value is x logistic(x), and a last one of a single linear unit. With
// that layer alone, it is a logistic regression.
struct Network {
  std::vector<Scaling> scalings;
  std::vector<Layer> layers;

  // The log-odds of each row, from its sums in the first layer.
  std::vector<double> finish(std::vector<double> sums) const;
};

using Predictor = std::variant<Network, Ensemble>;

std::vector<double> logOddsOf(const Predictor& predictor, Inputs inputs);

}  // namespace lavex::learn
