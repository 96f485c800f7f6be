#include "engine/families/continuous/curve.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lavex::continuous {
namespace {

// The factor that makes the logistic curve closest to the normal one.
double slopeUnit(Link link) { return link == Link::logit ? 1.702 : 1; }

}  // namespace

Curve Curve::towards(const Curve& target, double reach) const {
  return {std::lerp(slope, target.slope, reach), std::lerp(intercept, target.intercept, reach),
          std::lerp(sharpness, target.sharpness, reach)};
}

void Response::fillRows(std::span<const double> nodes, std::span<double> rows) const {
  if (isBinned()) {
    fillLogBins(bins(), nodes, rows);
    return;
  }
  std::ranges::fill(rows, 0.0);
  if (!isPresent()) return;
  addLogCurves(link, std::array{curve.line()}, nodes, rows.last(nodes.size()),
               rows.first(nodes.size()));
}

double slopeOf(Link link, double loading) {
  return slopeUnit(link) * loading / std::sqrt(1 - loading * loading);
}

double loadingOf(Link link, double slope) {
  return slope / std::sqrt(slopeUnit(link) * slopeUnit(link) + slope * slope);
}

double noiseUnder(Link link, double slope) { return std::hypot(1, slope / slopeUnit(link)); }

}  // namespace lavex::continuous
