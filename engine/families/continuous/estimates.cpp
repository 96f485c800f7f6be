#include "engine/families/continuous/estimates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"

namespace lavex::continuous {
namespace {

// A value at its limit stays within it after a change of frame.
constexpr double kLimitTolerance = 1 + 1e-9;
constexpr double kSharpnessMin = 0.1 / kSpreadMax;
constexpr double kSharpnessMax = 100 / kSpreadMin;
const double kThresholdMax = -normalQuantile(kProbabilityMin);
const double kProbitSlopeMax = slopeOf(Link::probit, kLoadingMax);
const double kLogitSlopeMax = slopeOf(Link::logit, kLoadingMax);

double slopeMax(Link link) { return link == Link::logit ? kLogitSlopeMax : kProbitSlopeMax; }

// On the slope, and on the height in standard deviations.
constexpr double kHardSlopeFactor = 1.7;
constexpr double kHardThreshold = 40;

double hardNoise(Link link) { return link == Link::logit ? 6 : 1; }

// How far a curve is above its last edge or below its first, where z is 0.
double overshootOf(const Response& response) {
  const Curve& curve = response.curve;
  return std::max({0.0, -curve.intercept, curve.intercept - curve.sharpness * response.cutSpan()});
}

bool isWithinHardLimits(const Response& response, double tolerance) {
  const auto& [slope, intercept, sharpness] = response.curve;
  const double overshoot = overshootOf(response);
  const double threshold = kHardThreshold * tolerance;
  return std::abs(slope) <= kHardSlopeFactor * slopeMax(response.link) * tolerance &&
         std::isfinite(intercept) &&
         overshoot * overshoot <=
             threshold * threshold * (hardNoise(response.link) + slope * slope) &&
         (!response.isBinned() ||
          (sharpness * tolerance >= kSharpnessMin && sharpness <= kSharpnessMax * tolerance));
}

Curve stoppedAtHardLimits(const Response& response) {
  const Curve& curve = response.curve;
  const double steepest = kHardSlopeFactor * slopeMax(response.link);
  const double slope = std::clamp(curve.slope, -steepest, steepest);
  const double sharpness =
      response.isBinned() ? std::clamp(curve.sharpness, kSharpnessMin, kSharpnessMax) : 0;
  const double edge = kHardThreshold * std::sqrt(hardNoise(response.link) + slope * slope);
  return {slope, std::clamp(curve.intercept, -edge, edge + sharpness * response.cutSpan()),
          sharpness};
}

// The position that the value exceeds with probability `above`.
double positionUnder(const Posterior& posterior, const Response& response, double above) {
  const Curve& curve = response.curve;
  return response.cuts.positionOf(
      (curve.intercept - posterior.interceptFor(Link::probit, curve.slope, above)) /
      curve.sharpness);
}

Curve curveAt(const Posterior& posterior, double slope, const CutPoints& cuts, Location location) {
  // The value's quantiles where its intercept is 0 and its sharpness 1.
  const auto quantile = [&](double above) {
    return -posterior.interceptFor(Link::probit, slope, above);
  };
  const double low = quantile(1 - kRangeTail);
  const double median = quantile(0.5);
  const double high = quantile(kRangeTail);
  const double centre = cuts.at(location.median);
  const auto narrowness = [&](double logSharpness) {
    const double unit = std::exp(-logSharpness);
    const double width = cuts.positionOf(centre + unit * (high - median)) -
                         cuts.positionOf(centre - unit * (median - low));
    const double wanted = 2 * kRangeHalfWidth * location.spread;
    return (wanted - width) / (wanted + width);
  };
  // A sharpness past its limits is found too, so that it can be refused.
  const double sharpness = cuts.isEven()
                               ? (high - low) / (2 * kRangeHalfWidth) / location.spread
                               : std::exp(bracketedRoot(narrowness, std::log(kSharpnessMin / 2),
                                                        std::log(2 * kSharpnessMax)));
  return {slope, sharpness * centre - median, sharpness};
}

}  // namespace

std::vector<double> pricesUnder(const Posterior& posterior, const TiltedResponse& question) {
  const auto& [curve, categories, link, cuts] = question.response;
  if (question.tilt == nullptr && !question.response.isBinned()) {
    return {posterior.price(link, -curve.line()), posterior.price(link, curve.line())};
  }
  const Posterior::Rule& rule = posterior.ruleFor(link, curve.slope);
  return question.averages(rule.nodes, rule.weights);
}

Estimate estimateOf(const Posterior& posterior, const TiltedResponse& question,
                    const Answers& answers) {
  const Response& response = question.response;
  if (question.tilt != nullptr || answers.isChoice()) {
    const std::vector<double> prices = pricesUnder(posterior, question);
    if (response.isBinned()) return estimateFrom(prices, answers, response.cuts);
    return prices[kYes] / (prices[kNo] + prices[kYes]);
  }
  if (!response.isBinned()) return posterior.price(response.link, response.curve.line());
  const auto value = [&](double above) {
    return answers.valueAt(positionUnder(posterior, response, above));
  };
  return Range{value(0.5), value(1 - kRangeTail), value(kRangeTail)};
}

double priceLogOdds(const Posterior& posterior, const Response& response) {
  constexpr double kTiny = 1e-12;
  return logOdds(
      std::clamp(posterior.price(response.link, response.curve.line()), kTiny, 1 - kTiny));
}

Location locationUnder(const Posterior& posterior, const Response& response) {
  const double width = positionUnder(posterior, response, kRangeTail) -
                       positionUnder(posterior, response, 1 - kRangeTail);
  return {positionUnder(posterior, response, 0.5), width / (2 * kRangeHalfWidth)};
}

Curve curveFor(const Posterior& posterior, const Response& response, const Answers& answers,
               const Estimate& estimate) {
  const double slope = response.curve.slope;
  if (!answers.isYesNo())
    return curveAt(posterior, slope, response.cuts, locationOf(answers, estimate));
  return {slope, posterior.interceptFor(response.link, slope, probabilityOf(estimate))};
}

Curve revisedCurve(const Posterior& before, const Response& response, const Posterior& after,
                   double slope, const Answers& answers, const Forecast& forecast) {
  requireNoScenarios(forecast);
  if (forecast.overall) return curveFor(after, response.with({slope}), answers, *forecast.overall);
  if (!answers.isYesNo())
    return curveAt(after, slope, response.cuts, locationUnder(before, response));
  return {slope,
          after.interceptFor(response.link, slope, logistic(priceLogOdds(before, response)))};
}

void requireNoScenarios(const Forecast& forecast) {
  if (forecast.byScenario.empty()) return;
  const bool areDistributions = std::holds_alternative<Distribution>(forecast.byScenario[0]);
  refuseField(areDistributions ? "distributions" : "probabilities", "are for scenario markets");
}

double checkedLoading(const Forecast& forecast) {
  if (forecast.loadings.size() != 1) refuseField("loading", "must be one number in this market");
  requireBetween("loading", forecast.loadings[0], -kLoadingMax, kLoadingMax);
  return forecast.loadings[0];
}

bool isPlausible(const Response& response) { return isWithinHardLimits(response, 1.001); }

bool isWithinLimits(const Response& response, Limits limits) {
  if (limits == Limits::hard) return isWithinHardLimits(response, kLimitTolerance);
  const auto& [slope, intercept, sharpness] = response.curve;
  if (!(std::abs(slope) <= slopeMax(response.link) * kLimitTolerance)) return false;
  // Logistic noise has heavier tails than normal noise of variance 8 / pi.
  const double noise = response.link == Link::logit ? 2.546 : 1;
  const double edge = kThresholdMax * kLimitTolerance * std::sqrt(noise + slope * slope);
  if (response.isBinned()) {
    return sharpness >= kSharpnessMin && sharpness <= kSharpnessMax && intercept >= -edge &&
           intercept - sharpness * response.cutSpan() <= edge;
  }
  if (std::abs(intercept) <= edge) return true;
  return response.link == Link::logit &&
         Posterior::prior(Link::logit).price(Link::logit, {slope, -std::abs(intercept)}) >=
             kProbabilityMin * (1 - 1e-8);
}

bool isWellPastLimits(Response response) {
  constexpr double kSlack = 1.001;
  response.curve.slope /= kSlack;
  response.curve.intercept /= kSlack * kSlack;
  return !isWithinLimits(response);
}

Curve stoppedAtLimits(const Response& response, Limits limits) {
  if (limits == Limits::hard) return stoppedAtHardLimits(response);
  const Curve& curve = response.curve;
  const double slope = std::clamp(curve.slope, -slopeMax(response.link), slopeMax(response.link));
  if (response.link == Link::logit) {
    // The curve may be too steep for the prior's rules, so it gets its own integral.
    Integrand rarer(Frame{});
    rarer.observe(response, curve.intercept < 0 ? kYes : kNo);
    const double chance = std::max(std::exp(rarer.logIntegral()), kProbabilityMin);
    const double size = Posterior::prior(Link::logit).interceptFor(Link::logit, slope, chance);
    return {slope, std::copysign(size, curve.intercept)};
  }
  const double norm = std::sqrt(1 + slope * slope);
  const double shrink = norm / std::sqrt(1 + curve.slope * curve.slope);
  const double sharpness =
      response.isBinned() ? std::clamp(curve.sharpness * shrink, kSharpnessMin, kSharpnessMax) : 0;
  const double edge = kThresholdMax * norm;
  return {slope, std::clamp(curve.intercept * shrink, -edge, edge + sharpness * response.cutSpan()),
          sharpness};
}

void requireWithinLimits(const Response& response, std::string_view field, Limits limits) {
  if (isWithinLimits(response, limits)) return;
  if (std::abs(response.curve.slope) > slopeMax(response.link) * kLimitTolerance) {
    refuseField(field, fmt::format("needs a loading beyond the limit of {}", kLoadingMax));
  }
  refuseField(field, response.isBinned()
                         ? "lies too far outside the question's range, or is too narrow or wide"
                         : "needs a probability, before any evidence, beyond the limits of "
                           "0.000001 and 0.999999");
}

}  // namespace lavex::continuous
