#pragma once

#include <memory>

#include "engine/core/lazy.h"
#include "engine/families/continuous/effective_curve.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/parameters.h"
#include "engine/families/continuous/posterior.h"
#include "engine/model/move.h"

namespace lavex::continuous {

struct TiltedWeights;

// Parameters and tilts, with what is derived from them. Successive states share whatever a change
// left alone.
class Belief {
 public:
  // Refuses an axis that is not this family's.
  explicit Belief(Parameters parameters, Overlay overlay = {});

  Belief after(const Change& change) const;
  // For the same curves in z, and perhaps one more.
  Belief restated(Parameters parameters, Overlay overlay) const;
  // This belief, with the posterior of `later` where that is the same. A restored state has none.
  Belief borrowingFrom(const Belief& later) const;

  const Parameters& parameters() const { return parameters_; }
  const Overlay& overlay() const { return overlay_; }
  bool isTilted() const { return overlay_.tilts.any(); }
  Limits limits() const { return overlay_.hasHardLimitsOnly() ? Limits::hard : Limits::displayed; }

  // The distribution of z.
  const Posterior& posterior(Evidence evidence = Evidence::all) const;
  Spread moments(Evidence evidence = Evidence::all) const;
  double logIntegral(Evidence evidence) const;
  // Needs tilts.
  const TiltedWeights& weights(Evidence evidence) const;
  // The same as if there were no tilts.
  const Posterior& modelPosterior(Evidence evidence = Evidence::all) const;
  // z as a frame over the coordinate that has mean 0 and sd 1 under the tilts alone. Loadings and
  // limits speak of that coordinate.
  Frame standard() const;

  // These are in z.
  TiltedResponse question(std::size_t i) const {
    return {parameters_.responseIn(i), overlay_.tilts.of(i)};
  }
  Tangency tangency(std::size_t i) const;
  Curve effectiveCurve(std::size_t i) const;
  // The parameters with the effective curves in place of their own.
  Parameters effective() const;

  // The displayed latent, less the opening mean, as a frame over z: before the axis, and after.
  Frame medianFrame() const;
  Frame scale() const;
  // How far the first of those lies outside the range of scales, from 0 up.
  double scaleExcess() const;
  // The axis under which a state with this median frame has the present scale. Empty if the
  // present axis does.
  std::vector<double> axisFor(const Frame& medianFrame) const;
  // The displayed latent given the evidence, less the opening mean.
  Spread latent() const;
  // A condition's stretch of the latent, in z. Refuses one that this family does not have.
  Span spanOf(const Condition& condition) const;

 private:
  struct Untilted;
  struct Tilted;
  class LatestTable;

  // Drops what depends on the tilts or on the open curves.
  void renewFactors();
  const Frame* medians() const;

  Parameters parameters_;
  Overlay overlay_;
  std::shared_ptr<Untilted> untilted_;
  // Both are null without tilts.
  std::shared_ptr<Tilted> tilted_;
  std::shared_ptr<LatestTable> table_;
  std::shared_ptr<Lazy<Frame>> medians_;
};

}  // namespace lavex::continuous
