#pragma once

#include <span>
#include <vector>

#include "engine/families/continuous/curve.h"
#include "engine/model/tilts.h"

namespace lavex::continuous {

// A question under its tilt, if it has one. At each node it gives the belief the factor
// sum_c P(c | node) * weight(c), which is at most 1, and its answers have those terms as odds.
struct TiltedResponse {
  Response response;
  const Tilt* tilt = nullptr;

  double oddsShift() const { return tilt == nullptr ? 0 : tilt->oddsShift(); }
  // Writes the log of each answer's tilted probability, category after category.
  void fillRows(std::span<const double> nodes, std::span<double> rows) const;
  // For each answer, the sum over the nodes of weight * its tilted probability.
  std::vector<double> averages(std::span<const double> nodes,
                               std::span<const double> weights) const;

  bool operator==(const TiltedResponse&) const = default;
};

// Adds `sign` times the logs of these questions' factors. Each has a tilt.
void addLogFactors(std::span<const TiltedResponse> questions, std::span<const double> nodes,
                   double sign, std::span<double> sums);

}  // namespace lavex::continuous
