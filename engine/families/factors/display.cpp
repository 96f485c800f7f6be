#include "engine/families/factors/display.h"

#include <algorithm>

#include "engine/families/continuous/display.h"
#include "engine/families/factors/changes.h"
#include "engine/families/factors/side.h"
#include "engine/numeric/vector.h"

namespace lavex::factors {
namespace {

// Nodes this much closer than the posterior's sd are fine enough to plot with.
constexpr double kPlotCurvature = 8;

std::vector<DensityPoint> marginalDensity(const Belief& belief, std::size_t factor,
                                          const LatentView& latent) {
  const Frame y = belief.display();
  const std::vector<double> offsets = continuous::drawnOffsets();
  std::vector<double> values(offsets.size(), latent.mean - y.shift[factor]);
  addScaled(values, latent.sd, offsets);
  const std::vector<double> density = belief.posterior().density(y.scale[factor], values);
  std::vector<DensityPoint> points;
  points.reserve(offsets.size());
  for (std::size_t k = 0; k < offsets.size(); ++k)
    points.push_back({latent.mean + latent.sd * offsets[k], density[k]});
  return points;
}

// Fine enough to plot with too, unless that makes the table too large.
Nodes affordableNodes(const Belief& belief, const Slab& slab, const Matrix& needed,
                      std::span<const Response> responses) {
  const Posterior& z = belief.posterior();
  const Matrix plotted = upperBoundOf(needed, kPlotCurvature * inverse(z.moments().covariance));
  for (const Matrix& curvature : {plotted, needed}) {
    Nodes nodes = z.within(slab, curvature, kAnalysisAccuracy);
    if (static_cast<double>(nodes.points.size()) * bytesPerNode(responses) <= 2 * kTableBytesMax)
      return nodes;
  }
  refuseFor(Obstacle::load, belief.parameters().dimensions);
}

}  // namespace

View viewOf(const Belief& belief, Detail detail) {
  const Parameters& parameters = belief.parameters();
  const Moments shown = belief.posterior().moments().in(belief.display());
  View view{.correlations = correlationPairs(shown.correlations(), parameters.dimensions)};
  for (std::size_t factor = 0; factor < parameters.dimensions; ++factor) {
    LatentView& latent =
        view.latents.emplace_back(LatentView{shown.mean[factor], shown.sds()[factor]});
    if (detail == Detail::full) latent.density = marginalDensity(belief, factor, latent);
    view.draggable = view.draggable || isDraggable(parameters, factor);
  }
  for (std::size_t i = 0; i < parameters.size() && detail != Detail::latent; ++i) {
    const Indicator& indicator = (*parameters.roster)[i];
    // An answered question shows its answer, so any marginal will do for it.
    const Marginal marginal = indicator.value == kLeftOut ? belief.marginal(i) : nullptr;
    IndicatorView& own = view.indicators.emplace_back(
        continuous::indicatorView(marginal ? *marginal : continuous::Posterior::prior(Link::probit),
                                  belief.question(i), indicator, detail));
    // Tilts can carry a loading a little past its limit, and what is shown must be a valid
    // forecast.
    const Vector& slope = belief.effective().curves[i].slope;
    const double steepest = continuous::slopeOf(Link::probit, kLoadingMax);
    const Vector loadings = loadingsOf(
        norm(slope) > steepest ? steepest / norm(slope) * slope : slope, belief.standardScale());
    own.loadings.assign(loadings.begin(), loadings.begin() + parameters.dimensions);
    own.conditional.clear();
  }
  return view;
}

// Each latent moves by itself, with the others held at their means, and is measured by the
// questions that follow it.
SignalToNoise signalToNoiseOf(const Belief& belief) {
  const Parameters& parameters = belief.effective();
  const Frame y = belief.display().then(belief.standard());
  const Vector mean = belief.standard().inverted().at(belief.posterior().moments().mean);
  SignalToNoise measured;
  for (std::size_t factor = 0; factor < parameters.dimensions; ++factor) {
    const double sd = norm(y.scale[factor]);
    const Vector stride = sd * (inverse(y.scale) * Vector::unit(factor));
    const Vector origin = mean - inner(y.scale[factor], mean) / sd * stride;
    std::vector<continuous::Response> responses;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Indicator& indicator = (*parameters.roster)[i];
      const Curve& curve = parameters.curves[i];
      const double loading = loadingsOf(curve.slope, belief.standardScale())[factor];
      if ((indicator.isFinal() && indicator.value == kLeftOut) ||
          std::abs(loading) < kLoadingCountedMin - 1e-9)
        continue;
      responses.push_back(parameters.response(i).along(
          {inner(curve.slope, stride), curve.intercept + inner(curve.slope, origin)}));
    }
    measured.curves.push_back(continuous::signalCurve(responses, {y.shift[factor], sd}));
  }
  return measured;
}

Mixture posteriorMixture(const Belief& belief, const Condition& given, Fineness fineness) {
  const Parameters& parameters = belief.parameters();
  const Posterior& z = belief.posterior();
  std::vector<Response> responses;
  Matrix all = z.evidence().curvature();
  double steepest = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Vector& slope = responses.emplace_back(parameters.response(i)).curve.slope;
    if ((*parameters.roster)[i].value != kLeftOut) continue;
    // A tilted question is among the evidence's factors already.
    if (belief.question(i).tilt == nullptr) all = all + outer(slope, slope);
    steepest = std::max(steepest, inner(slope, slope));
  }
  const Matrix any =
      z.evidence().curvature() +
      Matrix::diagonal({steepest, steepest, parameters.dimensions == kAxes ? steepest : 0});
  const Matrix& needed =
      fineness == Fineness::oneIndicator && determinant(any) < determinant(all) ? any : all;
  const Nodes nodes = affordableNodes(belief, belief.slabOf(given), needed, responses);

  Mixture mixture = tabulate(nodes, responses);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (const Tilt* tilt = belief.question(i).tilt) tilt->applyTo(mixture.rows(i));
  }
  const Frame y = belief.display();
  mixture.latents.resize(parameters.dimensions);
  for (const Vector& point : nodes.points) {
    const Vector shown = y.at(point);
    for (std::size_t factor = 0; factor < parameters.dimensions; ++factor)
      mixture.latents[factor].push_back(shown[factor]);
  }
  return mixture;
}

}  // namespace lavex::factors
