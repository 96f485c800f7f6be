#include "engine/families/factors/opening.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/opening.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/factors/changes.h"

namespace lavex::factors {
namespace {

// Below this, the questions' directions are too alike to tell the latents apart.
constexpr double kDirectionSpreadMin = 0.02;

// The frames of Belief that a new indicator is placed by.
struct Placement {
  Frame standard;
  Frame medians;
  Frame displayed;
};

void join(const Posterior& z, const Placement& placement, const Forecast& forecast,
          Indicator& indicator, Parameters& parameters, std::vector<Anchor>& anchors) {
  const std::string_view field = estimateField(indicator.answers);
  continuous::requireNoScenarios(forecast);
  if (!forecast.overall) refuseField(field, "is needed");
  const Curve bare{slopeOf(forecast.loadings, placement.displayed, parameters.dimensions) *
                   inverse(placement.standard.scale)};
  const Curve inZ = Curve::along(
      bare.direction(), continuous::openingCurve(*z.along(bare), Link::probit, norm(bare.slope),
                                                 *forecast.overall, indicator));
  const Curve curve = placement.standard.toZ(inZ);
  const continuous::Response response = continuous::responseOf(curve.flat(), indicator);
  continuous::requireWithinLimits(response, field);
  continuous::requireWithinLimits(response.with(inZ.flat()), field, continuous::Limits::hard);
  const auto home = std::ranges::max_element(forecast.loadings, {},
                                             [](double loading) { return std::abs(loading); });
  const continuous::Anchor flat = continuous::anchorOf(response, *home, {});
  const Curve shown = placement.medians.inverted().toZ({curve.slope, flat.height});
  parameters.curves.push_back(inZ);
  anchors.push_back({shown.slope, shown.intercept, flat.weight, flat.position,
                     static_cast<std::size_t>(home - forecast.loadings.begin())});
}

void requireIdentified(const Parameters& parameters) {
  Matrix spread = Matrix::diagonal({0, 0, parameters.dimensions == kAxes ? 0.0 : 1.0});
  for (std::size_t factor = 0; factor < parameters.dimensions; ++factor) {
    if (!isDraggable(parameters, factor)) {
      refuseField("indicators",
                  fmt::format("must include, for each latent, three that follow it most, with a "
                              "loading of {} or more either way; latent {} has fewer",
                              kLoadingCountedMin, factor + 1));
    }
    const auto atHome = [&](const Anchor& anchor) {
      return anchor.weight > 0 && anchor.home == factor;
    };
    const double count = std::ranges::count_if(*parameters.anchors, atHome);
    for (const Anchor& anchor : *parameters.anchors) {
      if (atHome(anchor))
        spread = spread + 1 / (count * inner(anchor.slope, anchor.slope)) *
                              outer(anchor.slope, anchor.slope);
    }
  }
  if (Spectrum(spread).values[0] < kDirectionSpreadMin) {
    refuseField("indicators",
                "have loadings in too nearly the same proportions to tell the latents apart");
  }
}

}  // namespace

Parameters openingParameters(const FactorTerms& latent, const RosterPtr& roster,
                             std::span<const IndicatorTerms> indicators) {
  const std::size_t dimensions = latent.factors.size();
  if (dimensions < 2 || dimensions > kFactorsMax) {
    refuseField("latent.factors",
                fmt::format("must number 2 to {}, not {}", kFactorsMax, dimensions));
  }
  Parameters parameters{.dimensions = dimensions};
  for (std::size_t f = 0; f < dimensions; ++f) {
    const auto [mean, sd] = latent.factors[f];
    continuous::requireAxis(fmt::format("latent.factors[{}]", f), mean, sd);
    parameters.openingMeans[f] = mean;
    parameters.openingSds[f] = sd;
  }
  Frame scale;
  try {
    if (!latent.correlations.empty())
      scale.scale = squareRoot(correlationMatrix(latent.correlations, dimensions));
  } catch (const Refusal& refusal) {
    throw refusal.within("latent");
  }
  const Posterior prior((Integrand(dimensions)));
  std::vector<Anchor> anchors;
  Roster joinedRoster = *roster;
  for (const IndicatorTerms& terms : indicators) {
    try {
      join(prior, {{}, scale, scale}, terms.forecast, joinedRoster[anchors.size()], parameters,
           anchors);
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", anchors.size()));
    }
  }
  parameters.roster = std::make_shared<const Roster>(std::move(joinedRoster));
  parameters.anchors = std::make_shared<const std::vector<Anchor>>(std::move(anchors));
  requireIdentified(parameters);
  if (parameters.load() > 1) refuseFor(Obstacle::load, dimensions);
  return parameters;
}

Parameters extendedParameters(const Belief& belief, Roster roster, const Forecast& forecast) {
  Parameters next = belief.parameters();
  std::vector<Anchor> anchors = *next.anchors;
  join(belief.posterior(), {belief.standard(), belief.medianFrame(), belief.standardScale()},
       forecast, roster.back(), next, anchors);
  next.roster = std::make_shared<const Roster>(std::move(roster));
  next.anchors = std::make_shared<const std::vector<Anchor>>(std::move(anchors));
  if (next.load() > 1) refuseFor(Obstacle::load, next.dimensions);
  return next;
}

}  // namespace lavex::factors
