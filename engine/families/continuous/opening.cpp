#include "engine/families/continuous/opening.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"
#include "engine/model/limits.h"

namespace lavex::continuous {
namespace {

struct Joined {
  // In z.
  Curve curve;
  Anchor anchor;
};

// `standard` and `scale` are those of Belief.
Joined join(const Posterior& z, const Frame& standard, const Frame& scale, Link marketLink,
            const Answers& answers, const Forecast& forecast) {
  const char* field = answers.isYesNo() ? "probability" : "median";
  if (!forecast.byScenario.empty()) refuseField("probabilities", "are for scenario markets");
  if (!forecast.overall) refuseField(field, "is needed");
  if (forecast.loadings.empty()) refuseField("loading", "is needed");
  const double loading = checkedLoading(forecast);
  Response response = responseOf({}, answers, marketLink);
  const Curve curve = curveFor(z, response.link, answers,
                               slopeOf(response.link, loading) / standard.scale, *forecast.overall);
  response.curve = standard.toZ(curve);
  requireWithinLimits(response, field);
  requireWithinLimits({curve, response.categories, response.link}, field, Limits::hard);
  return {curve, anchorOf(response, loading, scale.then(standard))};
}

}  // namespace

void requireAxis(const std::string& field, double mean, double sd) {
  constexpr double kAxisMax = 1e15;
  requireBetween(field + ".mean", mean, -kAxisMax, kAxisMax);
  // Narrower than this, a drag would be lost in the mean's rounding.
  requireBetween(field + ".sd", sd, 1e-7 * std::max(std::abs(mean), 1e-2), kAxisMax);
}

Parameters openingParameters(const ContinuousTerms& latent, RosterPtr roster,
                             const std::vector<IndicatorTerms>& indicators) {
  requireAxis("latent", latent.mean, latent.sd);
  std::vector<Curve> curves;
  std::vector<Anchor> anchors;
  for (const auto& [answers, forecast] : indicators) {
    try {
      const Joined joined =
          join(Posterior::prior(latent.link), {}, {0, latent.sd}, latent.link, answers, forecast);
      curves.push_back(joined.curve);
      anchors.push_back(joined.anchor);
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", curves.size()));
    }
  }
  const bool isOrdinary = curves.size() == 1 && curves[0].slope == 0;
  Parameters parameters{latent, std::move(roster), Frame{},
                        std::make_shared<const std::vector<Curve>>(std::move(curves)),
                        std::make_shared<const std::vector<Anchor>>(std::move(anchors))};
  if (!isOrdinary && !isDraggable(parameters)) {
    refuseField("indicators",
                fmt::format("must include at least three with a loading of {} or more either way, "
                            "or be a single question with loading 0",
                            kLoadingCountedMin));
  }
  return parameters;
}

Parameters extendedParameters(const Belief& belief, RosterPtr roster, const Forecast& forecast) {
  Parameters next = belief.parameters();
  const Link link = next.opening.link;
  const Frame standard = belief.standard();
  const Joined joined =
      join(belief.posterior().refinedFor(link, slopeOf(link, kLoadingMax) / standard.scale),
           standard, belief.medianFrame(), link, roster->back().answers, forecast);
  auto curves = std::make_shared<std::vector<Curve>>(*next.curves);
  auto anchors = std::make_shared<std::vector<Anchor>>(*next.anchors);
  curves->push_back(next.frame.toU(joined.curve));
  anchors->push_back(joined.anchor);
  next.roster = std::move(roster);
  next.curves = std::move(curves);
  next.anchors = std::move(anchors);
  return next;
}

}  // namespace lavex::continuous
