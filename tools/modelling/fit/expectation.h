#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/modelling/fit/design.h"

namespace lavex::fit {

inline constexpr std::size_t kBatchPatterns = 64;

// The E-step of a finite mixture, whose nodes are grid points or scenarios. A `table` has a row
// per feature and a column per node: a pattern's features times it give log P(pattern, node).
class Expectation {
 public:
  // Every batch of patterns starts with all the nodes.
  explicit Expectation(const Design& design);

  // The log-likelihood over all the nodes. Afterwards each batch keeps only the nodes that matter
  // to it. That can only lower a likelihood, so a search gains nothing by straying from them.
  double survey(const Rows& table);

  // The log-likelihood over the nodes kept. `sums`, shaped like `table`, gets each feature's
  // expected sum at each node, which is the log-likelihood's gradient in the table.
  double evaluate(const Rows& table, Rows& sums) const;

 private:
  std::span<const double> featuresOf(std::size_t batch) const;

  const Design& design_;
  // By batch. Empty for all of them.
  std::vector<std::vector<std::uint32_t>> kept_;
};

}  // namespace lavex::fit
