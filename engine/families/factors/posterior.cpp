#include "engine/families/factors/posterior.h"

#include <algorithm>

#include "engine/families/factors/tilted_region.h"
#include "engine/numeric/vector.h"

namespace lavex::factors {
namespace {

// Latents that no evidence links stay exactly unrelated, whatever the integration's error.
constexpr double kCovarianceNoise = 1e-10;

Moments momentsOf(const Nodes& nodes, std::size_t dimensions) {
  std::vector<double> weights = nodes.logWeights;
  normalizeLogs(weights);
  Moments moments{{}, Matrix::diagonal({0, 0, dimensions == kAxes ? 0.0 : 1.0})};
  for (std::size_t k = 0; k < weights.size(); ++k)
    moments.mean = moments.mean + weights[k] * nodes.points[k];
  for (std::size_t k = 0; k < weights.size(); ++k) {
    const Vector offset = nodes.points[k] - moments.mean;
    moments.covariance = moments.covariance + weights[k] * outer(offset, offset);
  }
  for (Vector& row : moments.covariance) {
    std::ranges::replace_if(
        row, [](double entry) { return std::abs(entry) < kCovarianceNoise; }, 0.0);
  }
  return moments;
}

}  // namespace

Marginal marginalOf(const Nodes& nodes, const Vector& direction) {
  continuous::Posterior::Rule rule{.weights = nodes.logWeights};
  normalizeLogs(rule.weights);
  rule.nodes.reserve(nodes.points.size());
  for (const Vector& point : nodes.points) rule.nodes.push_back(inner(direction, point));
  return std::make_shared<const continuous::Posterior>(std::move(rule));
}

Posterior::Posterior(Integrand evidence, std::shared_ptr<NodeCache> cache, double usualSlope)
    : evidence_(std::make_shared<const Integrand>(std::move(evidence))),
      cache_(std::move(cache)),
      usualSlope_(usualSlope) {
  if (evidence_->isPrior()) return;
  if (evidence_->isTilted()) {
    const std::shared_ptr<const Nodes> nodes = usualNodes();
    logEvidence_ = logSumExp(nodes->logWeights);
    moments_ = momentsOf(*nodes, evidence_->dimensions());
    return;
  }
  const Region region = regionFor(evidence_->curvature(), kPayoffAccuracy, Vector::unit(0));
  logEvidence_ = region.logIntegral;
  moments_ = momentsOf(Nodes(*evidence_, region), evidence_->dimensions());
}

Region Posterior::regionFor(const Matrix& curvature, Accuracy accuracy,
                            const Vector& normal) const {
  const Lattice lattice(evidence_->dimensions(), curvature, accuracy.spacing, normal);
  return (evidence_->isTilted() ? tiltedRegionOf : regionOf)(*evidence_, lattice, accuracy.drop);
}

// Under tilts these give log Z too, which money depends on.
std::shared_ptr<const Nodes> Posterior::usualNodes() const {
  return cache_->get(evidence_, [this] {
    const Matrix curvature =
        evidence_->curvature() + usualSlope_ * usualSlope_ * Matrix::identity();
    const Accuracy accuracy = evidence_->isTilted() ? kPayoffAccuracy : kPriceAccuracy;
    return Nodes(*evidence_, regionFor(curvature, accuracy, Vector::unit(0)));
  });
}

Marginal Posterior::along(const Vector& direction, double slope) const {
  if (evidence_->isPrior()) return {Marginal(), &continuous::Posterior::prior(Link::probit)};
  if (slope <= usualSlope_) return marginalOf(*usualNodes(), direction);
  const Matrix bend = slope * slope * outer(direction, direction);
  return marginalOf(within({}, evidence_->curvature() + bend, kPriceAccuracy), direction);
}

Nodes Posterior::within(const Slab& slab, const Matrix& curvature, Accuracy accuracy) const {
  const Region region = regionFor(curvature, accuracy, slab.normal);
  const double stride = inner(slab.normal, region.lattice.axes[0]);
  Nodes nodes;
  for (const Row& row : region.rows) {
    const continuous::Span part{std::max(slab.span.from / stride, row.first - 1.0),
                                std::min(slab.span.to / stride, row.last + 1.0)};
    if (part.from < row.first && part.to > row.last) {
      nodes.add(*evidence_, region.lattice, row, row.offsets());
      continue;
    }
    continuous::Posterior::Rule panels = continuous::gaussPanels(part, 1.5);
    nodes.add(*evidence_, region.lattice, row, panels.nodes);
    takeLogs(panels.weights);
    addScaled(std::span(nodes.logWeights).last(panels.weights.size()), 1, panels.weights);
  }
  for (double& logWeight : nodes.logWeights) logWeight -= logEvidence_;
  return nodes;
}

std::vector<double> Posterior::density(const Vector& normal, std::span<const double> values) const {
  const Region region = regionFor(evidence_->curvature(), kBoundAccuracy, normal);
  const double stride = inner(normal, region.lattice.axes[0]);
  std::vector<double> offsets(values.size());
  addScaled(offsets, 1 / stride, values);
  std::vector<double> sums(values.size());
  std::vector<double> part(values.size());
  for (const Row& row : region.rows) {
    evidence_->evaluate(row.origin(region.lattice), region.lattice.axes[0], offsets, part);
    exponentiate(part, region.lattice.logCell - logEvidence_, part);
    addScaled(sums, 1 / stride, part);
  }
  return sums;
}

}  // namespace lavex::factors
