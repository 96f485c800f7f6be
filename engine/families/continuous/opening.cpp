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

using Knots = std::vector<CutPoints::Knot>;

// At the position that the value exceeds with probability `above`, before the floor.
CutPoints::Knot knotAt(const Posterior& z, double slope, double position, double above) {
  return {position, -z.interceptFor(Link::probit, slope, above)};
}

// One at each edge, and one in the middle of each outer category.
Knots knotsOf(const Posterior& z, double slope, const Distribution& prices, double floorMass) {
  const int last = static_cast<int>(prices.size()) - 1;
  const auto mass = [&](int c) { return (prices[c] - floorMass / (last + 1)) / (1 - floorMass); };
  Knots knots{knotAt(z, slope, -0.5, 1 - mass(0) / 2)};
  double above = 1;
  for (int edge = 0; edge < last; ++edge)
    knots.push_back(knotAt(z, slope, edge, above -= mass(edge)));
  knots.push_back(knotAt(z, slope, last - 0.5, mass(last) / 2));
  return knots;
}

// None if evenly spaced cut points show the range as it is.
Knots knotsOf(const Posterior& z, double slope, const Answers& answers, const Range& range) {
  constexpr double kHalfWidthMin = kRangeHalfWidth * kSpreadMin;
  const double median = locationOf(answers, range).median;
  const double below = std::max(median - answers.positionOf(range.low), kHalfWidthMin);
  const double above = std::max(answers.positionOf(range.high) - median, kHalfWidthMin);
  const Knots knots{knotAt(z, slope, median - below, 1 - kRangeTail), knotAt(z, slope, median, 0.5),
                    knotAt(z, slope, median + above, kRangeTail)};
  const double ratio = (knots[1].cut - knots[0].cut) / (knots[2].cut - knots[1].cut);
  return isLopsided(below, above * ratio) ? knots : Knots();
}

// `standard` and `scale` are those of Belief.
Joined join(const Posterior& z, const Frame& standard, const Frame& scale, Link marketLink,
            const Forecast& forecast, Indicator& indicator) {
  const std::string_view field = estimateField(indicator.answers);
  requireNoScenarios(forecast);
  if (!forecast.overall) refuseField(field, "is needed");
  if (forecast.loadings.empty()) refuseField("loading", "is needed");
  const double loading = checkedLoading(forecast);
  const Link link = responseOf({}, indicator, marketLink).link;
  const Curve curve =
      openingCurve(z, link, slopeOf(link, loading) / standard.scale, *forecast.overall, indicator);
  const Response response = responseOf(standard.toZ(curve), indicator, link);
  requireWithinLimits(response, field);
  requireWithinLimits(response.with(curve), field, Limits::hard);
  return {curve, anchorOf(response, loading, scale.then(standard))};
}

}  // namespace

Curve openingCurve(const Posterior& z, Link link, double slope, const Estimate& estimate,
                   Indicator& indicator) {
  const Answers& answers = indicator.answers;
  Knots knots;
  double floorMass = kFloorMass;
  if (const auto* given = std::get_if<Distribution>(&estimate); given && !answers.isYesNo()) {
    const Distribution prices = checkedDistribution(answers, *given);
    floorMass = std::min(floorMass, answers.categories() * std::ranges::min(prices) / 2);
    knots = knotsOf(z, slope, prices, floorMass);
  } else if (const auto* range = std::get_if<Range>(&estimate); range && !answers.isYesNo()) {
    knots = knotsOf(z, slope, answers, *range);
  }
  if (knots.empty()) return curveFor(z, responseOf({slope}, indicator, link), answers, estimate);
  const CutPoints::Knot known = knots[1];
  indicator.cuts = {std::move(knots), answers.categories(), floorMass};
  return {slope, indicator.cuts.at(known.position) - known.cut, 1};
}

void requireAxis(const std::string& field, double mean, double sd) {
  constexpr double kAxisMax = 1e15;
  requireBetween(field + ".mean", mean, -kAxisMax, kAxisMax);
  // Narrower than this, a drag would be lost in the mean's rounding.
  requireBetween(field + ".sd", sd, 1e-7 * std::max(std::abs(mean), 1e-2), kAxisMax);
}

Parameters openingParameters(const ContinuousTerms& latent, const RosterPtr& roster,
                             const std::vector<IndicatorTerms>& indicators) {
  requireAxis("latent", latent.mean, latent.sd);
  std::vector<Curve> curves;
  std::vector<Anchor> anchors;
  Roster joinedRoster = *roster;
  for (const IndicatorTerms& terms : indicators) {
    try {
      const Joined joined = join(Posterior::prior(latent.link), {}, {0, latent.sd}, latent.link,
                                 terms.forecast, joinedRoster[curves.size()]);
      curves.push_back(joined.curve);
      anchors.push_back(joined.anchor);
    } catch (const Refusal& refusal) {
      throw refusal.within(fmt::format("indicators[{}]", curves.size()));
    }
  }
  const bool isOrdinary = curves.size() == 1 && curves[0].slope == 0;
  Parameters parameters{latent, std::make_shared<const Roster>(std::move(joinedRoster)), Frame{},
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

Parameters extendedParameters(const Belief& belief, Roster roster, const Forecast& forecast) {
  Parameters next = belief.parameters();
  const Link link = next.opening.link;
  const Frame standard = belief.standard();
  const Joined joined =
      join(belief.posterior().refinedFor(link, slopeOf(link, kLoadingMax) / standard.scale),
           standard, belief.medianFrame(), link, forecast, roster.back());
  auto curves = std::make_shared<std::vector<Curve>>(*next.curves);
  auto anchors = std::make_shared<std::vector<Anchor>>(*next.anchors);
  curves->push_back(next.frame.toU(joined.curve));
  anchors->push_back(joined.anchor);
  next.roster = std::make_shared<const Roster>(std::move(roster));
  next.curves = std::move(curves);
  next.anchors = std::move(anchors);
  return next;
}

}  // namespace lavex::continuous
