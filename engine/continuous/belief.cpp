#include "engine/continuous/belief.h"

#include "engine/continuous/scale.h"
#include "engine/core/refusal.h"
#include "engine/model/stretch.h"

namespace lavex::continuous {

Belief::Belief(Parameters parameters)
    : parameters_(std::move(parameters)),
      posterior_(std::make_shared<Lazy<Posterior>>()),
      medians_(std::make_shared<Lazy<Frame>>()) {}

Belief Belief::after(const Change& change) const {
  Belief next = *this;
  next.parameters_ = parameters_.after(change);
  if (!change.overrides.empty()) next.medians_ = std::make_shared<Lazy<Frame>>();
  return next;
}

Belief Belief::borrowingFrom(const Belief& later) const {
  Belief same = *this;
  // A closed curve never changes, so the roster says what the evidence is.
  if (posterior_ != later.posterior_ && *parameters_.roster == *later.parameters_.roster) {
    same.posterior_ = later.posterior_;
  }
  return same;
}

const Posterior& Belief::posterior() const {
  return posterior_->get([this] {
    Integrand evidence = parameters_.evidence();
    const Link link = parameters_.opening.link;
    return evidence.isPrior() ? Posterior::prior(link) : Posterior(std::move(evidence), link);
  });
}

Frame Belief::scale() const {
  if (!isDraggable(parameters_)) return displayScale(parameters_);
  return displayScale(parameters_, &medians_->get([this] { return medianScale(parameters_); }));
}

Spread Belief::latent() const {
  const Frame y = scale();
  const Posterior& z = posterior();
  return {y.shift + y.scale * z.mean(), y.scale * z.sd()};
}

Span Belief::spanOf(const Condition& condition) const {
  requireStretch(condition);
  if (condition.factor != 0) refuseField("factor", "must be 0: this market has one latent");
  const Frame y = scale();
  const double origin = parameters_.opening.mean + y.shift;
  return {(condition.from - origin) / y.scale, (condition.to - origin) / y.scale};
}

}  // namespace lavex::continuous
