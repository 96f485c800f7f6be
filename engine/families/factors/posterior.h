#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "engine/core/recent.h"
#include "engine/families/continuous/posterior.h"
#include "engine/families/factors/lattice.h"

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

// The nodes of the last few posteriors of a market. They are too large to keep with every state.
using NodeCache = Recent<std::shared_ptr<const Integrand>, Nodes, 3>;

// Nodes that serve a steeper curve in every direction would be too many.
inline constexpr double kUsualSlopeMax = 2;

// A distribution of z, such as the one given the evidence.
class Posterior {
 public:
  // Curves up to `usualSlope` share one set of nodes.
  explicit Posterior(Integrand evidence,
                     std::shared_ptr<NodeCache> cache = std::make_shared<NodeCache>(),
                     double usualSlope = kUsualSlopeMax);

  const Integrand& evidence() const { return *evidence_; }
  double logIntegral() const { return logEvidence_; }
  const Moments& moments() const { return moments_; }

  // Fine enough for a curve of this slope along that unit vector.
  Marginal along(const Vector& direction, double slope) const;
  Marginal along(const Curve& curve) const { return along(curve.direction(), norm(curve.slope)); }

  // The nodes inside a slab, fine enough for this curvature. Their weights sum to its probability.
  Nodes within(const Slab& slab, const Matrix& curvature, Accuracy accuracy) const;

  // The density of normal . z at each of `values`.
  std::vector<double> density(const Vector& normal, std::span<const double> values) const;

 private:
  Region regionFor(const Matrix& curvature, Accuracy accuracy, const Vector& normal) const;

  std::shared_ptr<const Nodes> usualNodes() const;

  std::shared_ptr<const Integrand> evidence_;
  std::shared_ptr<NodeCache> cache_;
  double usualSlope_;
  double logEvidence_ = 0;
  Moments moments_;
};

}  // namespace lavex::factors
