#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/model/mixture.h"

namespace lavex {

// coefficient * log P(x) under a mixture.
struct LogTerm {
  const Mixture* mixture = nullptr;
  double coefficient = 1;
};

// A sum of terms at every outcome. Each takes a matrix product: outcomes * nodes multiplications.
class OutcomeSums {
 public:
  // Each indicator's number of answers, or 1 if no term will have rows for it.
  explicit OutcomeSums(std::vector<int> cases);

  // An indicator without rows in the mixture is left out of it.
  void add(const LogTerm& term);
  double maximum() const;
  // So far, as in enumerationWork().
  double work() const { return work_; }

 private:
  std::vector<int> cases_;
  std::array<std::vector<std::size_t>, 2> halves_;
  std::array<std::size_t, 2> sizes_{1, 1};
  std::vector<double> totals_;
  double work_ = 0;
};

// About what one term takes, its table included, in multiplications. 1e10 are a second or so.
double enumerationWork(double outcomes, double nodes);

// How many outcomes there are, over the indicators that have rows in any of the terms.
double countOutcomes(std::span<const LogTerm> terms);

// The exact maximum of the terms' sum over those outcomes.
double enumerateMaximum(std::span<const LogTerm> terms);

}  // namespace lavex
