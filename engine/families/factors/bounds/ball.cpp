#include "engine/families/factors/bounds/ball.h"

#include <algorithm>
#include <cmath>

#include "engine/families/continuous/integrand.h"
#include "engine/families/factors/bounds/flow.h"

namespace lavex::factors {
namespace {

// The most of log phi(z) - log phi(back.at(z)), with the Jacobian.
double priorExcess(const Frame& back, double radius) {
  const Spectrum stretch(transposed(back.scale) * back.scale);
  return std::max(stretch.values[kAxes - 1] - 1, 0.0) * radius * radius / 2 +
         norm(back.shift * back.scale) * radius + inner(back.shift, back.shift) / 2 -
         std::log(std::abs(determinant(back.scale)));
}

// The slope of log Phi(t) is at most 0.8 + |t|, and no bin is less likely than its floor.
double answerExcess(const Response& top, const Curve& bottom, double radius) {
  if (coincide(top.curve, bottom)) return 0;
  if (top.isBinned()) return continuous::gainOf(top.flat());
  const auto highest = [&](const Curve& curve) {
    return norm(curve.slope) * radius + std::abs(curve.intercept);
  };
  return highest(Curve{}.plus(1, top.curve, bottom)) *
         (0.8 + std::max(highest(top.curve), highest(bottom)));
}

}  // namespace

double ballBound(const Side& top, const Side& bottom, const Frame& frame) {
  const double radius = top.radius(kBoundAccuracy);
  const Frame back = frame.inverted();
  double excess = priorExcess(back, radius);
  for (std::size_t i = 0; i < top.counts.size(); ++i) {
    if (!top.isUnknown(i) && (*top.known)[i].value == kLeftOut) continue;
    excess +=
        answerExcess(top.parameters->response(i), back.toZ(bottom.parameters->curves[i]), radius);
  }
  return excess;
}

}  // namespace lavex::factors
