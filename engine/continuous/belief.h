#pragma once

#include <memory>

#include "engine/continuous/parameters.h"
#include "engine/continuous/posterior.h"
#include "engine/core/lazy.h"
#include "engine/model/move.h"

namespace lavex::continuous {

// A mean and a standard deviation.
struct Spread {
  double mean = 0;
  double sd = 1;
};

// Parameters with what is derived from them. Successive states share whatever a change left alone.
class Belief {
 public:
  explicit Belief(Parameters parameters);
  Belief after(const Change& change) const;
  // This belief, with the posterior of `later` where that is the same. A restored state has none.
  Belief borrowingFrom(const Belief& later) const;

  const Parameters& parameters() const { return parameters_; }
  const Posterior& posterior() const;
  // The displayed latent, less the opening mean, as a frame over z.
  Frame scale() const;
  // The displayed latent given the evidence, less the opening mean.
  Spread latent() const;
  // A condition's stretch of the latent, in z. Refuses one that this family does not have.
  Span spanOf(const Condition& condition) const;

 private:
  Parameters parameters_;
  std::shared_ptr<Lazy<Posterior>> posterior_;
  std::shared_ptr<Lazy<Frame>> medians_;
};

}  // namespace lavex::continuous
