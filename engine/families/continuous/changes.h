#pragma once

#include <optional>
#include <vector>

#include "engine/families/continuous/belief.h"

// What a move can do to the parameters.
namespace lavex::continuous {

// The drag that gives the posterior of z this mean and this multiple of its sd.
inline Frame dragOf(const Posterior& z, double mean, double stretch) {
  return {mean - stretch * z.mean(), stretch};
}

// Makes the old z equal to `drag.shift + drag.scale * z`, then sets `curves`, which are in the new
// z and in rising order of indicator if there is a drag. A curve that is past a limit stops there.
Change composed(const Belief& belief, Change::Kind kind, const Frame& drag,
                const std::vector<Change::Override>& curves);

// These three give nothing if they would take the scale out of its range. The second is for a
// belief without tilts, and `target` counts from the opening mean.
std::optional<Change> allowed(const Belief& belief, Change change);
std::optional<Change> dragTo(const Belief& belief, Spread target);
std::optional<Change> setCurves(const Belief& belief, const std::vector<Change::Override>& curves);

// now - share * (after - before), for beliefs without tilts: of a drag in natural parameters, and
// of a curve on the displayed axis, where others' drags leave it alone. Nothing where that would
// pass a limit. The drag changes nothing where closed questions rule it out.
std::optional<Change> oppositeDrag(const Belief& now, const Belief& before, const Belief& after,
                                   double share);
std::optional<Curve> oppositeCurve(const Belief& now, const Belief& before, const Belief& after,
                                   std::size_t i, double share);

// Whether the drag within one move from `before` to `after` left a curve stopped at a limit.
bool stopsAtLimit(const Parameters& before, const Parameters& after, Limits limits);

// The natural parameters, mean / sd^2 and 1 / sd^2, of a normal distribution, in which budgets and
// sales move.
struct Natural {
  double weightedMean = 0;
  double precision = 1;

  explicit Natural(Spread spread)
      : weightedMean(spread.mean / (spread.sd * spread.sd)),
        precision(1 / (spread.sd * spread.sd)) {}
  // This plus `factor` times the way from `from` to `to`. Nothing if no distribution is there.
  std::optional<Spread> plus(double factor, Spread from, Spread to) const;
};

}  // namespace lavex::continuous
