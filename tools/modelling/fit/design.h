#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tools/modelling/fit/cases.h"

namespace lavex::fit {

// A row-major matrix.
struct Rows {
  Rows() = default;
  Rows(std::size_t count, std::size_t columns) : width(columns), values(count * columns) {}

  std::size_t size() const { return values.size() / width; }
  std::span<double> operator[](std::size_t row) { return {&values[row * width], width}; }
  std::span<const double> operator[](std::size_t row) const {
    return {&values[row * width], width};
  }

  std::size_t width = 1;
  std::vector<double> values;
};

// A question that varies, and where its features are.
struct Item {
  const Question* question = nullptr;
  // The feature that is 1 where it is answered. That is feature 0 if it has no blanks.
  std::size_t answered = 0;
  // The feature that holds the answer. A number's square follows it. A choice has one for
  // each answer from here on, which is 1 where that answer was given.
  std::size_t answer = 0;
};

// The distinct patterns of answers, as features in which a log-likelihood at one value of the
// latent is linear. That makes the whole E-step two matrix products.
struct Design {
  // The cases must outlive it.
  explicit Design(const Cases& cases);

  // Reorders the patterns so that each run of `batch` has similar `scores`.
  void cluster(const Rows& scores, std::size_t batch);

  std::vector<Item> items;
  // By pattern. Feature 0 is always 1.
  Rows features;
  std::vector<double> counts;
  double total = 0;
};

}  // namespace lavex::fit
