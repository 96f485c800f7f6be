#pragma once

#include <functional>
#include <span>
#include <vector>

#include "tools/modelling/fit/design.h"

namespace lavex::fit {

// A log-likelihood at one point.
struct Evaluation {
  double value = 0;
  std::vector<double> gradient;
  // If asked for: the information that the data would hold if the latent were seen, as square
  // blocks along the diagonal.
  std::vector<Rows> information;
};

using Objective = std::function<Evaluation(std::span<const double> point, bool withInformation)>;

struct Optimum {
  double value = 0;
  int iterations = 0;
  // Whether the gradient all but vanished.
  bool reached = false;
};

// Moves `point` uphill by L-BFGS, in coordinates where that information is the identity. There
// its first step is an EM step, and the later ones learn the few directions in which EM crawls.
Optimum maximize(const Objective& objective, std::vector<double>& point, int iterationsMax);

}  // namespace lavex::fit
