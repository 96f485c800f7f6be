#pragma once

#include <memory>
#include <vector>

#include "engine/core/lazy.h"
#include "engine/families/continuous/effective_curve.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/factors/parameters.h"
#include "engine/families/factors/posterior.h"
#include "engine/families/factors/scale.h"
#include "engine/model/by_evidence.h"
#include "engine/model/move.h"

namespace lavex::factors {

// Parameters and tilts, with what is derived from them. Successive states share whatever a change
// left alone.
class Belief {
 public:
  // Refuses an axis that is not this family's.
  explicit Belief(Parameters parameters, Overlay overlay = {});

  Belief after(const Change& change) const;
  // For the same curves, and perhaps one more.
  Belief restated(Parameters parameters, Overlay overlay) const;

  const Parameters& parameters() const { return parameters_; }
  const Overlay& overlay() const { return overlay_; }
  bool isTilted() const { return overlay_.tilts.any(); }
  continuous::Limits limits() const {
    return overlay_.hasHardLimitsOnly() ? continuous::Limits::hard : continuous::Limits::displayed;
  }

  // The distribution of z, and the same as if there were no tilts.
  const Posterior& posterior(Evidence evidence = Evidence::all) const;
  const Posterior& modelPosterior(Evidence evidence = Evidence::all) const;
  double logIntegral(Evidence evidence) const { return posterior(evidence).logIntegral(); }
  // z as a frame over the coordinate that is standard under the tilts alone. Loadings and limits
  // speak of that coordinate.
  Frame standard() const;

  // Along its own slope.
  continuous::TiltedResponse question(std::size_t i) const {
    return {parameters_.response(i).flat(), overlay_.tilts.of(i)};
  }
  // The distribution that prices it.
  Marginal marginal(std::size_t i, Evidence evidence = Evidence::all) const;
  continuous::Tangency tangency(std::size_t i) const;
  // The parameters with the effective curves in place of their own, in the standard coordinate.
  const Parameters& effective() const;

  // The displayed latents, in opening sds from the opening means, as frames over the standard
  // coordinate: before the axis, and after.
  const Scale& medianScale() const;
  const Frame& medianFrame() const { return medianScale().frame; }
  Frame standardScale() const;
  // The second as a frame over z.
  Frame scale() const;
  // The axis under which a state with this median frame has the present scale. Empty if the
  // present axis does.
  std::vector<double> axisFor(const Frame& medianFrame) const;
  // The displayed latents given the evidence, in the same units.
  Moments latents() const { return posterior().moments().in(scale()); }
  // From z to the latents as people see them.
  Frame display() const;
  // A condition's stretch of one latent. Refuses one that this market does not have.
  Slab slabOf(const Condition& condition) const;

 private:
  using Posteriors = ByEvidence<std::unique_ptr<Posterior>>;
  struct Derived {
    Posteriors posteriors;
    Lazy<Scale> scale;
    Lazy<Parameters> effective;
  };
  // In the standard coordinate. They do not depend on the evidence.
  using EffectiveCurves = Lazy<std::vector<Curve>>;

  Parameters parameters_;
  Overlay overlay_;
  // Closed curves never change in z, so trades leave these alone.
  std::shared_ptr<Posteriors> untilted_;
  std::shared_ptr<Derived> derived_;
  std::shared_ptr<EffectiveCurves> effectiveCurves_;
  std::shared_ptr<NodeCache> nodes_;
};

}  // namespace lavex::factors
