#include "engine/continuous/effective_curve.h"

#include <algorithm>
#include <cmath>

#include "engine/model/binned.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/normal.h"

namespace lavex::continuous {
namespace {

// Beyond this height a normal tail underflows, and its asymptote serves.
constexpr double kTailHeightMax = 36;
constexpr double kTailLogOddsMax = 650;

double probitLogOdds(double t) {
  const double size = std::min(std::abs(t), kTailHeightMax);
  const double within = std::log(normalCdf(size) / normalCdf(-size));
  return std::copysign(within + (t * t - size * size) / 2, t);
}

double probitLogOddsSlope(double t) {
  const double size = std::min(std::abs(t), kTailHeightMax);
  return normalDensity(size) / (normalCdf(size) * normalCdf(-size)) + std::abs(t) - size;
}

// The mean of a standard normal within each of the consecutive stretches that have these masses.
std::vector<double> normalScores(std::span<const double> masses) {
  constexpr double kMassMin = 1e-9;
  std::vector<double> scores;
  double below = 0;
  double densityBelow = 0;
  for (const double mass : masses) {
    below += mass;
    const double edge = normalQuantile(std::clamp(below, kMassMin, 1 - kMassMin));
    scores.push_back(mass > kMassMin ? (densityBelow - normalDensity(edge)) / mass : edge);
    densityBelow = normalDensity(edge);
  }
  return scores;
}

}  // namespace

double heightAt(Link link, double logOdds) {
  if (link == Link::logit) return logOdds;
  const double size = std::min(std::abs(logOdds), kTailLogOddsMax);
  const double within = normalQuantile(logistic(-size));
  return std::copysign(std::sqrt(within * within + 2 * (std::abs(logOdds) - size)), logOdds);
}

Touch Touch::of(const TiltedResponse& question, double anchorHeight) {
  if (question.tilt == nullptr || question.response.isBinned()) return {};
  if (question.response.link == Link::logit) return {question.oddsShift(), 1};
  const double t = heightAt(Link::probit, probitLogOdds(anchorHeight) - question.oddsShift());
  const double ratio = probitLogOddsSlope(t) / probitLogOddsSlope(anchorHeight);
  return {anchorHeight - ratio * t, ratio};
}

// The correlation is the polyserial one, so that neither the bins nor the floor weaken it.
Curve matchedCurve(const Posterior& z, const TiltedResponse& question) {
  // Where nearly all lies in one bin the answers tell nothing, and the question's own curve counts.
  constexpr double kOwnWeight = 1e-4;
  constexpr double kCorrelationMax = 0.997;
  const Curve& own = question.response.curve;
  const Posterior::Rule& rule = z.ruleFor(Link::probit, own.slope);
  std::vector<double> offsets(rule.nodes.size());
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    offsets[k] = rule.weights[k] * (rule.nodes[k] - z.mean()) / z.sd();
  }
  const std::vector<double> prices = question.averages(rule.nodes, rule.weights);
  const std::vector<double> moments = question.averages(rule.nodes, offsets);
  const std::vector<double> masses = withoutFloor(prices);
  const std::vector<double> scores = normalScores(masses);
  double covariance = kOwnWeight * loadingOf(Link::probit, own.slope * z.sd());
  double variance = kOwnWeight;
  for (std::size_t c = 0; c < masses.size(); ++c) {
    covariance += scores[c] * moments[c] / (1 - kFloorMass);
    variance += scores[c] * scores[c] * masses[c];
  }
  const double standardSlope =
      slopeOf(Link::probit, std::clamp(covariance / variance, -kCorrelationMax, kCorrelationMax));
  const Quantiles shown = quantilesOf(prices);
  const double spread = std::max((shown.high - shown.low) / (2 * kRangeHalfWidth), kSpreadMin);
  const double slope = standardSlope / z.sd();
  const double sharpness = std::hypot(1, standardSlope) / spread;
  return {slope, sharpness * shown.median - slope * z.mean(), sharpness};
}

}  // namespace lavex::continuous
