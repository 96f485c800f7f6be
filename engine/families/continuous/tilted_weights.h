#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/families/continuous/effective_curve.h"
#include "engine/families/continuous/parameters.h"

// The distribution of z under tilts: the prior, times the likelihood of the evidence, times the
// factor of each other tilted question. It can have several humps, far from the prior.
namespace lavex::continuous {

// The open questions' summed log factors on a grid in u. A drag leaves it as it is, and a trade on
// one question changes one term. It only saves time: results depend on it only by rounding.
struct FactorTable {
  double step = 0;
  std::shared_ptr<const std::vector<double>> nodes;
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
  // The stretch of its nodes that this state needs, and their weights. The greatest is 1.
  std::span<const double> nodes;
  std::vector<double> weights;
  double logIntegral = 0;
  Spread moments;
  // The third and the fourth standardized moment.
  double skewness = 0;
  double kurtosis = 3;

  // `earlier` is the table of another state of the market, or null.
  TiltedWeights(const Parameters& parameters, const Tilts& tilts, Evidence evidence,
                const std::shared_ptr<const FactorTable>& earlier);

  // For the same arguments. The tilts must outlive it.
  Posterior posterior(const Parameters& parameters, const Tilts& tilts, Evidence evidence) const;

 private:
  // Over the part of the table in `span`.
  void weigh(const Integrand& closed, const Span& span);
};

}  // namespace lavex::continuous
