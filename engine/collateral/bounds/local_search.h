#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/collateral/bounds/enumeration.h"

namespace lavex {

// Hill climbing on a sum of log probabilities, one indicator at a time. It proves nothing.
class LocalSearch {
 public:
  explicit LocalSearch(std::span<const LogTerm> terms);

  // Changes `outcome` until no single change raises the sum, and returns that sum.
  double maximize(Outcome& outcome);

 private:
  void add(std::size_t indicator, Category category, double sign);
  double valueWith(std::size_t indicator, Category category);
  std::size_t mostInfluential(const Outcome& outcome);

  std::span<const LogTerm> terms_;
  // How many each indicator has.
  std::vector<Category> categories_;
  std::vector<std::vector<double>> sums_;
  std::vector<double> scratch_;
};

}  // namespace lavex
