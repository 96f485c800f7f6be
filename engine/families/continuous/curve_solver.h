#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "engine/families/continuous/posterior.h"
#include "engine/families/continuous/tilted_response.h"
#include "engine/model/binned.h"
#include "engine/numeric/broyden.h"

// Under tilts, a curve also moves the belief that it is read by, so the one that shows an estimate
// has no closed form. These give a rough guess at it from any state, and search for the state that
// is its own guess. A slope and a point of z are numbers with one latent, and vectors with several.
namespace lavex::continuous {

// Where an estimate stands: the log-odds of YES, or a value's location.
using Level = std::variant<double, Location>;

Level levelOf(const Posterior& z, const TiltedResponse& question);
// Refuses an estimate of the wrong kind for `answers`.
Level levelOf(const Answers& answers, const Estimate& estimate);

// About what a question's curve lacks to show a level.
struct Residual {
  // To be added to its height.
  double height = 0;
  // A factor on its sharpness.
  double narrowing = 1;
};
Residual residualOf(const Posterior& z, const TiltedResponse& question, const Level& target);

// The distribution that is sure of one value.
Posterior certainOf(double z);

inline double inner(double slope, double point) { return slope * point; }
inline std::span<double> partsOf(double& slope) { return {&slope, 1}; }

// Makes up for `residual`, and takes the slope `slope`. The height at `mean` and the sharpness grow
// by `widening`, which is how much more the latent then adds to the noise.
template <typename AnyCurve, typename Point>
AnyCurve corrected(const AnyCurve& curve, const Point& mean, const Residual& residual,
                   const Point& slope, double widening) {
  const double factor = residual.narrowing * widening;
  const double height = curve.intercept + inner(curve.slope, mean) + residual.height;
  return {slope, factor * height - inner(slope, mean), factor * curve.sharpness};
}

// Makes up for a residual at each of two distances along `direction`, and for the first one's
// width.
template <typename AnyCurve, typename Point>
AnyCurve correctedAtBoth(const AnyCurve& curve, const Point& direction, double first,
                         const Residual& atFirst, double second, const Residual& atSecond) {
  const double turn = (atSecond.height - atFirst.height) / (second - first);
  const double factor = atFirst.narrowing;
  return {factor * (curve.slope + turn * direction),
          factor * (curve.intercept + atFirst.height - turn * first), factor * curve.sharpness};
}

template <typename AnyBelief, typename AnyChange>
struct SolvedMove {
  AnyChange change;
  AnyBelief after;
  // As in Plan.
  bool lands = true;
};

// Runs a family's search for a drag. If that takes curves past a displayed limit, it runs again
// with those stopped there.
template <typename Search>
auto runDragSearch(const Search& search) {
  using Trial = decltype(search.start());
  using Solved = SolvedMove<decltype(Trial::after), decltype(Trial::change)>;
  const auto run = [&](bool stopsAtLimits) {
    const Trial start = search.start();
    FixedPoint<Trial> found = findFixedPoint<Trial>(
        search.startPoint(), search.aimOf(start),
        [&](std::span<const double> x) { return search.at(x, stopsAtLimits); },
        [&](const Trial& trial) { return search.aimOf(trial); },
        [&](const Trial& trial) { return search.residualOf(trial.after); });
    Trial best = std::move(found.value).value_or(start);
    return Solved{std::move(best.change), std::move(best.after), found.hasConverged};
  };
  Solved solved = run(false);
  return search.stops(solved.after).empty() ? solved : run(true);
}

// Searches for the belief in which each of these indicators has the curve that
// `aim(belief, place)` gives for its place among them. `curveOf(belief, indicator)` reads a curve
// in z, and `withCurves(curves)` gives the belief that has them.
template <typename AnyBelief, typename Point, typename CurveOf, typename WithCurves, typename Aim>
FixedPoint<AnyBelief> solveCurves(const AnyBelief& start, const Point& mean,
                                  std::span<const std::size_t> indicators, const CurveOf& curveOf,
                                  const WithCurves& withCurves, const Aim& aim) {
  using AnyCurve = decltype(curveOf(start, 0));
  std::vector<AnyCurve> originals;
  for (const std::size_t i : indicators) originals.push_back(curveOf(start, i));
  // A curve as its slope, its centre in residuals as they were at the start, and its log sharpness.
  const auto flattened = [&](const auto& curveAt) {
    std::vector<double> x;
    for (std::size_t place = 0; place < originals.size(); ++place) {
      AnyCurve curve = curveAt(place);
      const double sharpness = originals[place].sharpness;
      const double narrowing = sharpness > 0 ? curve.sharpness / sharpness : 1;
      for (const double part : partsOf(curve.slope)) x.push_back(part);
      x.push_back((curve.intercept + inner(curve.slope, mean)) / narrowing);
      x.push_back(std::log(narrowing));
    }
    return x;
  };
  const auto aimOf = [&](const AnyBelief& belief) {
    return flattened([&](std::size_t place) { return aim(belief, place); });
  };
  const auto beliefAt = [&](std::span<const double> x) -> std::optional<AnyBelief> {
    std::vector<AnyCurve> curves = originals;
    auto next = x.begin();
    for (AnyCurve& curve : curves) {
      for (double& part : partsOf(curve.slope)) part = *next++;
      const double height = *next++;
      const double narrowing = curve.sharpness > 0 ? std::exp(*next) : 1;
      ++next;
      curve.intercept = narrowing * height - inner(curve.slope, mean);
      curve.sharpness *= narrowing;
    }
    return withCurves(curves);
  };
  return findFixedPoint<AnyBelief>(flattened([&](std::size_t place) { return originals[place]; }),
                                   aimOf(start), beliefAt, aimOf);
}

}  // namespace lavex::continuous
