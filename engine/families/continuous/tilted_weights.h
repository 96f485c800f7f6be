#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/families/continuous/effective_curve.h"
#include "engine/families/continuous/parameters.h"

// The distribution of z under tilts: the prior, times the likelihood of the evidence, times the
// factor of each other tilted question. It can have several humps, far from the prior.
namespace lavex::continuous {

// The open questions' summed log factors on a grid in u. A drag leaves it as it is, and a trade on
// one question changes one term. It only saves time: results depend on it only by rounding.
struct FactorTable {
  struct Nodes {
    Grid grid;
    std::vector<double> values;
    // The powers from 0 to 4 of their distances from the middle one.
    std::array<std::vector<double>, 5> powers;
  };

  std::shared_ptr<const Nodes> nodes;
  std::vector<double> logs;
  // What it was made for.
  Parameters parameters;
  Tilts tilts;
  // By indicator.
  std::vector<Tangency> tangencies;
  // How many terms have been swapped since it was summed afresh.
  int revisions = 0;
};

struct TiltedWeights {
  std::shared_ptr<const FactorTable> table;
  // On its nodes. The greatest is 1.
  std::vector<double> weights;
  double logIntegral = 0;
  Spread moments;
  // The third and the fourth standardized moment.
  double skewness = 0;
  double kurtosis = 3;

  // `earlier` is the table of another state of the market, or null.
  TiltedWeights(const Parameters& parameters, const Tilts& tilts, Evidence evidence,
                std::shared_ptr<const FactorTable> earlier);

  // For the same arguments. The tilts must outlive it.
  Posterior posterior(const Parameters& parameters, const Tilts& tilts, Evidence evidence) const;

 private:
  void weigh(const Integrand& closed);
};

}  // namespace lavex::continuous
