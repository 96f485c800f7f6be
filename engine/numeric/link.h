#pragma once

#include <span>

#include "engine/model/terms.h"

// Response curves F(slope * node + intercept), where F is the normal or the logistic
// distribution function, vectorized for the CPU found at run time.
namespace lavex {

struct Line {
  double slope = 0;
  double intercept = 0;

  double at(double node) const { return slope * node + intercept; }
  Line operator-() const { return {-slope, -intercept}; }
};

// Adds the sum over `lines` of log F to `yes`, and of log(1 - F) to `no` unless that is empty.
// Both stay accurate however far out the tail is.
void addLogCurves(Link link, std::span<const Line> lines, std::span<const double> nodes,
                  std::span<double> yes, std::span<double> no = {});

// F at each node, and its derivative in the intercept unless `density` is empty. `probability`
// may be `nodes`.
void evaluateCurve(Link link, Line line, std::span<const double> nodes,
                   std::span<double> probability, std::span<double> density = {});

}  // namespace lavex
