#include "engine/families/continuous/effective_curve.h"

#include <algorithm>
#include <array>
#include <cmath>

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
  const auto& [curve, categories, link, cuts] = question.response;
  std::array<Tangent, 2> sides{};
  const auto add = [&](Tangent& side, int category, double from, double to) {
    if (to <= from || from - t > kTailHeightMax || t - to > kTailHeightMax) return;
    const double weight =
        std::exp(std::max(question.tilt->logWeight(category), -kTailLogOddsMax / 2));
    side.value += weight * (from > t ? normalCdf(t - from) - normalCdf(t - to)
                                     : normalCdf(to - t) - normalCdf(from - t));
    side.derivative += weight * (normalDensity(from - t) - normalDensity(to - t));
  };
  for (int c = 0; c < categories; ++c) {
    const double from = c == 0 ? -kFar : curve.sharpness * (cuts.atEdge(c - 1) - position);
    const double to = c + 1 == categories ? kFar : curve.sharpness * (cuts.atEdge(c) - position);
    add(sides[0], c, from, std::min(to, 0.0));
    add(sides[1], c, std::max(from, 0.0), to);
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
