#pragma once

#include <memory>

#include "engine/core/lazy.h"
#include "engine/factors/parameters.h"
#include "engine/factors/posterior.h"
#include "engine/factors/scale.h"
#include "engine/model/move.h"

namespace lavex::factors {

// Parameters with what is derived from them. Bets leave the posterior alone, so they share it.
class Belief {
 public:
  explicit Belief(Parameters parameters);
  Belief after(const Change& change) const;

  const Parameters& parameters() const { return parameters_; }
  const Posterior& posterior() const;
  const Scale& scale() const;
  // The displayed latents given the evidence, in opening sds from the opening means.
  Cloud latents() const { return posterior().cloud().in(scale().frame); }
  // From z to the latents as people see them.
  Frame display() const;
  // A condition's stretch of one latent. Refuses one that this market does not have.
  Slab slabOf(const Condition& condition) const;

 private:
  Parameters parameters_;
  std::shared_ptr<Lazy<std::unique_ptr<Posterior>>> posterior_;
  std::shared_ptr<Lazy<Scale>> scale_;
};

}  // namespace lavex::factors
