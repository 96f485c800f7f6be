#include "engine/families/continuous/effective_curve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"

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

// The tilted log-odds that a value lies above `position`, where untilted its mean lies t residuals
// above that.
Tangent logOddsAbove(const TiltedResponse& question, double position, double t) {
  constexpr double kFar = 1e3;
  // exp(-kTailLogOddsMax / 2)
  constexpr double kWeightMin = 7.1e-142;
  const auto& [curve, categories, link, cuts] = question.response;
  // The edges and `position` itself, in residuals above `position`, between two far ends.
  std::vector<double> points{-kFar};
  points.reserve(categories + 2);
  for (int edge = 0; edge + 1 < categories; ++edge) {
    points.push_back(std::clamp(curve.sharpness * (cuts.atEdge(edge) - position), -kFar, kFar));
  }
  points.push_back(kFar);
  const auto inserted = points.insert(std::ranges::lower_bound(points, 0.0), 0.0);
  const auto middle = static_cast<int>(inserted - points.begin());
  // Each tail by itself, since a difference of numbers near 1 would lose a small mass.
  std::vector<double> lower(points.size());
  std::vector<double> upper(points.size());
  std::vector<double> density(points.size());
  evaluateCurve(Link::probit, {1, -t}, points, lower, density);
  evaluateCurve(Link::probit, {-1, t}, points, upper);
  std::array<Tangent, 2> sides{};
  for (int k = 0; k <= categories; ++k) {
    const double weight = std::max(question.tilt->weight(k < middle ? k : k - 1), kWeightMin);
    Tangent& side = sides[k < middle ? 0 : 1];
    side.value += weight * (points[k] > t ? upper[k] - upper[k + 1] : lower[k + 1] - lower[k]);
    side.derivative += weight * (density[k] - density[k + 1]);
  }
  const auto& [below, above] = sides;
  return {std::log(above.value) - std::log(below.value),
          above.derivative / above.value - below.derivative / below.value};
}

}  // namespace

double heightAt(Link link, double logOdds) {
  if (link == Link::logit) return logOdds;
  const double size = std::min(std::abs(logOdds), kTailLogOddsMax);
  const double within = normalQuantile(logistic(-size));
  return std::copysign(std::sqrt(within * within + 2 * (std::abs(logOdds) - size)), logOdds);
}

Tangency Tangency::of(const TiltedResponse& question, double anchorHeight, double anchorPosition) {
  if (question.tilt == nullptr) return {};
  if (question.response.link == Link::logit) return {question.oddsShift(), 1};
  const double wanted = probitLogOdds(anchorHeight);
  double t = 0;
  double slope = 0;
  if (question.response.isBinned()) {
    const auto excess = [&](double height) {
      const auto [logOdds, derivative] = logOddsAbove(question, anchorPosition, height);
      return Tangent{logOdds - wanted, derivative};
    };
    constexpr double kHeightMax = 26;
    t = std::clamp(newtonRoot(excess, anchorHeight, -kHeightMax, kHeightMax), -kHeightMax,
                   kHeightMax);
    slope = excess(t).derivative;
  } else {
    t = heightAt(Link::probit, wanted - question.oddsShift());
    slope = probitLogOddsSlope(t);
  }
  // Shares in one narrow bin can all but flatten a curve.
  constexpr double kRatioMin = 1e-3;
  const double ratio = slope / probitLogOddsSlope(anchorHeight);
  const double usable = ratio > kRatioMin && std::isfinite(ratio) ? ratio : kRatioMin;
  return {anchorHeight - usable * t, usable, anchorPosition};
}

}  // namespace lavex::continuous
