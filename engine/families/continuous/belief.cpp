#include "engine/families/continuous/belief.h"

#include <cmath>
#include <mutex>
#include <utility>

#include "engine/core/refusal.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/continuous/tilted_weights.h"
#include "engine/model/by_evidence.h"
#include "engine/model/stretch.h"

namespace lavex::continuous {

// Closed curves never change in z, so trades leave these alone.
struct Belief::Untilted {
  ByEvidence<Posterior> posteriors;
};

// The table that was made last for a state, or for one that differs from it only by drags.
class Belief::LatestTable {
 public:
  explicit LatestTable(std::shared_ptr<const FactorTable> table) : table_(std::move(table)) {}

  std::shared_ptr<const FactorTable> get() const {
    const std::scoped_lock lock(mutex_);
    return table_;
  }
  void keep(std::shared_ptr<const FactorTable> table) {
    const std::scoped_lock lock(mutex_);
    table_.swap(table);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const FactorTable> table_;
};

struct Belief::Tilted {
  ByEvidence<TiltedWeights> weights;
  ByEvidence<Posterior> posteriors;
};

namespace {

Frame axisOf(const Overlay& overlay) {
  if (!overlay.axis) return {};
  const std::vector<double>& axis = *overlay.axis;
  if (axis.size() != 2 || !(axis[1] > 1e-30)) PackedReader::refuse();
  return {axis[0], axis[1]};
}

}  // namespace

Belief::Belief(Parameters parameters, Overlay overlay)
    : parameters_(std::move(parameters)),
      overlay_(std::move(overlay)),
      untilted_(std::make_shared<Untilted>()) {
  axisOf(overlay_);
  renewFactors();
}

void Belief::renewFactors() {
  std::shared_ptr<const FactorTable> table;
  if (tilted_) {
    // The latest table may be for a far drag that was only quoted, so the state's own is better.
    const TiltedWeights* own = tilted_->weights.peek();
    table = own != nullptr ? own->table : table_->get();
  }
  medians_ = std::make_shared<Lazy<Frame>>();
  tilted_ = isTilted() ? std::make_shared<Tilted>() : nullptr;
  table_ = isTilted() ? std::make_shared<LatestTable>(std::move(table)) : nullptr;
}

Belief Belief::after(const Change& change) const {
  Belief next = *this;
  next.parameters_ = parameters_.after(change);
  if (!change.overrides.empty()) {
    next.renewFactors();
  } else if (isTilted()) {
    next.tilted_ = std::make_shared<Tilted>();
  }
  return next;
}

Belief Belief::restated(Parameters parameters, Overlay overlay) const {
  axisOf(overlay);
  const bool keepsRoster = parameters.roster == parameters_.roster;
  const bool keepsTilts = overlay.tilts.isSharedWith(overlay_.tilts);
  Belief next = *this;
  next.parameters_ = std::move(parameters);
  next.overlay_ = std::move(overlay);
  if (keepsRoster && keepsTilts) return next;
  if (!keepsRoster) next.untilted_ = std::make_shared<Untilted>();
  next.renewFactors();
  return next;
}

Belief Belief::borrowingFrom(const Belief& later) const {
  Belief same = *this;
  // A closed curve never changes, so the roster says what the evidence is.
  if (untilted_ != later.untilted_ && *parameters_.roster == *later.parameters_.roster) {
    same.untilted_ = later.untilted_;
  }
  return same;
}

const Posterior& Belief::modelPosterior(Evidence evidence) const {
  const Link link = parameters_.opening.link;
  if (evidence == Evidence::none) return Posterior::prior(link);
  return untilted_->posteriors.get(*parameters_.roster, evidence, [&](Evidence counted) {
    Integrand known = parameters_.evidence(counted);
    return known.isPrior() ? Posterior::prior(link) : Posterior(std::move(known), link);
  });
}

const TiltedWeights& Belief::weights(Evidence evidence) const {
  return tilted_->weights.get(*parameters_.roster, evidence, [&](Evidence counted) {
    // The table for all the evidence nearly always serves for less of it.
    if (counted != Evidence::all) weights(Evidence::all);
    TiltedWeights found(parameters_, overlay_.tilts, counted, table_->get());
    if (counted == Evidence::all) table_->keep(found.table);
    return found;
  });
}

const Posterior& Belief::posterior(Evidence evidence) const {
  if (!isTilted()) return modelPosterior(evidence);
  return tilted_->posteriors.get(*parameters_.roster, evidence, [&](Evidence counted) {
    return weights(counted).posterior(parameters_, overlay_.tilts, counted);
  });
}

Spread Belief::moments(Evidence evidence) const {
  if (isTilted()) return weights(evidence).moments;
  const Posterior& z = modelPosterior(evidence);
  return {z.mean(), z.sd()};
}

double Belief::logIntegral(Evidence evidence) const {
  return isTilted() ? weights(evidence).logIntegral : modelPosterior(evidence).logIntegral();
}

Frame Belief::standard() const {
  const auto [mean, sd] = moments(Evidence::none);
  return {mean, sd};
}

Tangency Belief::tangency(std::size_t i) const {
  return overlay_.tilts.of(i) == nullptr ? Tangency() : weights(Evidence::all).table->tangencies[i];
}

Curve Belief::effectiveCurve(std::size_t i) const {
  return tangency(i).toEffective(parameters_.inZ(i));
}

Parameters Belief::effective() const {
  Parameters shown = parameters_;
  if (!isTilted()) return shown;
  const std::vector<Tangency>& tangencies = weights(Evidence::all).table->tangencies;
  auto curves = std::make_shared<std::vector<Curve>>(*parameters_.curves);
  for (std::size_t i = 0; i < curves->size(); ++i)
    (*curves)[i] = tangencies[i].toEffective((*curves)[i]);
  shown.curves = std::move(curves);
  return shown;
}

const Frame* Belief::medians() const {
  if (!isDraggable(parameters_)) return nullptr;
  return &medians_->get([this] { return medianScale(effective()); });
}

Frame Belief::medianFrame() const {
  const Frame* inU = medians();
  return inU != nullptr ? displayScale(parameters_, inU) : displayScale(effective());
}

Frame Belief::scale() const { return axisOf(overlay_).then(medianFrame()); }

double Belief::scaleExcess() const {
  const Frame* inU = medians();
  if (inU == nullptr) return continuous::scaleExcess(effective());
  return excessOf(inU->scale * parameters_.frame.scale / parameters_.opening.sd);
}

std::vector<double> Belief::axisFor(const Frame& medianFrame) const {
  const Frame now = this->medianFrame();
  const double jump =
      std::abs(medianFrame.shift - now.shift) + std::abs(medianFrame.scale - now.scale);
  if (jump <= 1e-12 * now.scale) return {};
  const Frame kept = scale();
  const double factor = kept.scale / medianFrame.scale;
  return {kept.shift - factor * medianFrame.shift, factor};
}

Spread Belief::latent() const {
  const Frame y = scale();
  const Spread z = moments();
  return {y.shift + y.scale * z.mean, y.scale * z.sd};
}

Span Belief::spanOf(const Condition& condition) const {
  requireStretch(condition);
  if (condition.factor != 0) refuseField("factor", "must be 0: this market has one latent");
  const Frame y = scale();
  const double origin = parameters_.opening.mean + y.shift;
  return {(condition.from - origin) / y.scale, (condition.to - origin) / y.scale};
}

}  // namespace lavex::continuous
