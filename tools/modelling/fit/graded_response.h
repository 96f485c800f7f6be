#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/model/terms.h"
#include "tools/modelling/fit/design.h"

namespace lavex::fit {

// Samejima's graded response model for a choice with ordered answers: P(answer > j) = Phi(t - c_j).
// The first cut point c_0 is 0, and the parameters are the logarithms of the gaps to the next ones.
class GradedResponse {
 public:
  struct Derivatives {
    // By node: the log-likelihood's first derivative in t, and minus its expected second.
    std::vector<double> score;
    std::vector<double> information;
    // By gap: the same in its logarithm. The information is roughly the count of the answer in it.
    std::vector<double> gapScore;
    std::vector<double> gapInformation;
  };

  explicit GradedResponse(std::span<const double> logGaps);

  // The intercept and the log gaps that give these frequencies when t - noise has this sd.
  static std::vector<double> start(std::span<const double> frequencies, double sd);

  // Adds log P(answer c | t) to the row `first + c` of the table.
  void addTo(Rows& table, std::size_t first, std::span<const double> t) const;
  // The row `first + c` of `sums` is the expected count of answer c at each node.
  Derivatives differentiate(const Rows& sums, std::size_t first, std::span<const double> t) const;
  // Each answer's probability when t - noise is normal with this mean and sd.
  Distribution chances(double mean, double sd = 1) const;

 private:
  std::vector<double> cuts_{0};
};

}  // namespace lavex::fit
