#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "engine/continuous/posterior.h"
#include "engine/core/lazy.h"
#include "engine/factors/lattice.h"

namespace lavex::factors {

// The z at which normal . z lies in `span`.
struct Slab {
  Vector normal = Vector::unit(0);
  continuous::Span span{-std::numeric_limits<double>::infinity(),
                        std::numeric_limits<double>::infinity()};
};

// The distribution of direction . z, with which a question is priced as in a continuous market.
using Marginal = std::shared_ptr<const continuous::Posterior>;

Marginal marginalOf(const Nodes& nodes, const Vector& direction);

// The distribution of z given the evidence. Closed curves never change in z, so bets leave it
// alone.
class Posterior {
 public:
  explicit Posterior(Integrand evidence);

  const Integrand& evidence() const { return evidence_; }
  const Cloud& cloud() const { return cloud_; }

  // Fine enough for a curve of this slope along that unit vector.
  Marginal along(const Vector& direction, double slope) const;
  Marginal along(const Curve& curve) const { return along(curve.direction(), norm(curve.slope)); }

  // The nodes inside a slab, fine enough for this curvature. Their weights sum to its probability.
  Nodes within(const Slab& slab, const Matrix& curvature, Accuracy accuracy) const;

  // The density of normal . z at each of `values`.
  std::vector<double> density(const Vector& normal, std::span<const double> values) const;

 private:
  Region regionFor(const Matrix& curvature, Accuracy accuracy, const Vector& normal) const;

  Integrand evidence_;
  double logEvidence_ = 0;
  Cloud cloud_;
  // Fine enough for any gentle curve.
  Lazy<Nodes> shared_;
};

}  // namespace lavex::factors
