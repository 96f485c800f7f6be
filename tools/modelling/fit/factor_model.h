#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/model/terms.h"
#include "tools/modelling/fit/expectation.h"
#include "tools/modelling/fit/lattice.h"
#include "tools/modelling/fit/maximize.h"

namespace lavex::fit {

// Questions that follow independent normal factors z. With t = slopes . z + intercept, a yes/no
// question is YES with probability F(t), and a number x makes t - sharpness * x standard normal.
// A choice follows GradedResponse.
//
// A point lists each item's slopes, its intercept and a number's log sharpness or a choice's log
// gaps. Slopes pass through a sine that peaks at the market's limit on loadings, so a search needs
// no bounds.
class FactorModel {
 public:
  FactorModel(const Design& design, std::size_t factors, Link link);

  // From each item's correlations with the principal components.
  std::vector<double> start(const Rows& correlations) const;
  // Its steps are `coarseness` times the narrowest sd that a posterior can have.
  Lattice latticeFor(std::span<const double> point, double coarseness, bool shifted) const;
  Rows table(std::span<const double> point, const Lattice& lattice) const;
  Evaluation evaluation(std::span<const double> point, const Lattice& lattice,
                        const Expectation& expectation, bool withInformation) const;

  // By item, before any rotation.
  std::vector<Forecast> forecasts(std::span<const double> point) const;

 private:
  class Response;

  std::vector<Response> responses(std::span<const double> point) const;

  const Design& design_;
  std::size_t factors_;
  Link link_;
};

}  // namespace lavex::fit
