#include "engine/families/factors/belief.h"

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/model/stretch.h"

namespace lavex::factors {
namespace {

// An axis is stored as its shift, and then its matrix row by row.
Frame axisOf(const Overlay& overlay) {
  Frame frame;
  if (!overlay.axis) return frame;
  const std::vector<double>& values = *overlay.axis;
  if (values.size() != kAxes * (kAxes + 1)) PackedReader::refuse();
  std::copy_n(values.begin(), kAxes, frame.shift.begin());
  for (std::size_t j = 0; j < kAxes; ++j) {
    std::copy_n(values.begin() + kAxes * (j + 1), kAxes, frame.scale[j].begin());
  }
  if (!(norm(frame.scale) * norm(inverse(frame.scale)) < 1e12)) PackedReader::refuse();
  return frame;
}

}  // namespace

Belief::Belief(Parameters parameters, Overlay overlay)
    : parameters_(std::move(parameters)),
      overlay_(std::move(overlay)),
      untilted_(std::make_shared<Posteriors>()),
      derived_(std::make_shared<Derived>()),
      effectiveCurves_(std::make_shared<EffectiveCurves>()),
      nodes_(std::make_shared<NodeCache>()) {
  axisOf(overlay_);
}

Belief Belief::after(const Change& change) const {
  Belief next(parameters_.after(change), overlay_);
  next.untilted_ = untilted_;
  next.nodes_ = nodes_;
  return next;
}

Belief Belief::restated(Parameters parameters, Overlay overlay) const {
  Belief next(std::move(parameters), std::move(overlay));
  next.nodes_ = nodes_;
  const bool keepsRoster = next.parameters_.roster == parameters_.roster;
  const bool keepsTilts = next.overlay_.tilts.isSharedWith(overlay_.tilts);
  if (keepsRoster) next.untilted_ = untilted_;
  if (keepsRoster && keepsTilts) next.derived_ = derived_;
  if (keepsTilts && next.parameters_.size() == parameters_.size()) {
    next.effectiveCurves_ = effectiveCurves_;
  }
  return next;
}

const Posterior& Belief::modelPosterior(Evidence evidence) const {
  return *untilted_->get(*parameters_.roster, evidence, [this](Evidence counted) {
    return std::make_unique<Posterior>(parameters_.evidence(counted), nodes_);
  });
}

const Posterior& Belief::posterior(Evidence evidence) const {
  if (!isTilted()) return modelPosterior(evidence);
  return *derived_->posteriors.get(*parameters_.roster, evidence, [this](Evidence counted) {
    Integrand integrand = parameters_.evidence(counted);
    double steepest = 0;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if ((*parameters_.roster)[i].answerIn(counted) != kLeftOut) continue;
      const Tilt* tilt = overlay_.tilts.of(i);
      integrand.tiltBy(parameters_.response(i), tilt);
      if (tilt == nullptr) steepest = std::max(steepest, norm(parameters_.curves[i].slope));
    }
    return std::make_unique<Posterior>(std::move(integrand), nodes_,
                                       std::min(steepest, kUsualSlopeMax));
  });
}

Marginal Belief::marginal(std::size_t i, Evidence evidence) const {
  const Curve& curve = parameters_.curves[i];
  // A tilted question is among the posterior's factors, so its nodes are fine enough already.
  return posterior(evidence).along(curve.direction(),
                                   overlay_.tilts.of(i) != nullptr ? 0 : norm(curve.slope));
}

Frame Belief::standard() const {
  if (!isTilted()) return {};
  const Moments& moments = posterior(Evidence::none).moments();
  return {moments.mean, squareRoot(moments.covariance)};
}

continuous::Tangency Belief::tangency(std::size_t i) const {
  const Anchor& anchor = (*parameters_.anchors)[i];
  return continuous::Tangency::of(question(i), anchor.height, anchor.position);
}

const Parameters& Belief::effective() const {
  if (!isTilted()) return parameters_;
  const auto compute = [this] {
    const Frame frame = standard();
    std::vector<Curve> curves = parameters_.curves;
    for (std::size_t i = 0; i < curves.size(); ++i)
      curves[i] = frame.toZ(tangency(i).toEffective(curves[i]));
    return curves;
  };
  return derived_->effective.get([&] {
    Parameters shown = parameters_;
    shown.curves = effectiveCurves_->get(compute);
    return shown;
  });
}

const Scale& Belief::medianScale() const {
  return derived_->scale.get([this] { return scaleOf(effective()); });
}

Frame Belief::standardScale() const { return axisOf(overlay_).then(medianFrame()); }

Frame Belief::scale() const { return standardScale().then(standard().inverted()); }

std::vector<double> Belief::axisFor(const Frame& medianFrame) const {
  const Frame& now = this->medianFrame();
  if (norm(medianFrame.shift - now.shift) + norm(medianFrame.scale - now.scale) < 1e-10) return {};
  const Frame axis = standardScale().then(medianFrame.inverted());
  std::vector<double> values(axis.shift.begin(), axis.shift.end());
  for (const Vector& row : axis.scale) values.insert(values.end(), row.begin(), row.end());
  return values;
}

Frame Belief::display() const {
  return Frame{parameters_.openingMeans, Matrix::diagonal(parameters_.openingSds)}.then(scale());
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
