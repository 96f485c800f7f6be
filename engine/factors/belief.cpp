#include "engine/factors/belief.h"

#include "engine/core/refusal.h"
#include "engine/model/stretch.h"

namespace lavex::factors {

Belief::Belief(Parameters parameters)
    : parameters_(std::move(parameters)),
      posterior_(std::make_shared<Lazy<std::unique_ptr<Posterior>>>()),
      scale_(std::make_shared<Lazy<Scale>>()) {}

Belief Belief::after(const Change& change) const {
  Belief next(parameters_.after(change));
  next.posterior_ = posterior_;
  return next;
}

const Posterior& Belief::posterior() const {
  return *posterior_->get([this] { return std::make_unique<Posterior>(parameters_.evidence()); });
}

const Scale& Belief::scale() const {
  return scale_->get([this] { return scaleOf(parameters_); });
}

Frame Belief::display() const {
  const Frame units{parameters_.openingMeans, Matrix::diagonal(parameters_.openingSds)};
  return {units.at(scale().frame.shift), units.scale * scale().frame.scale};
}

Slab Belief::slabOf(const Condition& condition) const {
  requireStretch(condition);
  requireBetween("given.factor", condition.factor, 0, parameters_.dimensions - 1);
  const Frame y = display();
  const double origin = y.shift[condition.factor];
  const double unit = norm(y.scale[condition.factor]);
  return {1 / unit * y.scale[condition.factor],
          {(condition.from - origin) / unit, (condition.to - origin) / unit}};
}

}  // namespace lavex::factors
