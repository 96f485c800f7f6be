#include "engine/families/factors/curve.h"

namespace lavex::factors {

Vector Curve::direction() const {
  const double length = norm(slope);
  return length > 0 ? 1 / length * slope : Vector::unit(0);
}

Curve Curve::plus(double share, const Curve& from, const Curve& to) const {
  return {slope + share * (to.slope - from.slope),
          intercept + share * (to.intercept - from.intercept),
          sharpness + share * (to.sharpness - from.sharpness)};
}

void Response::fillRows(std::span<const Vector> points, std::span<double> rows) const {
  std::vector<double> heights(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) heights[k] = inner(curve.slope, points[k]);
  along({1, curve.intercept}).fillRows(heights, rows);
}

Vector Moments::sds() const {
  return {std::sqrt(covariance[0][0]), std::sqrt(covariance[1][1]), std::sqrt(covariance[2][2])};
}

Matrix Moments::correlations() const {
  return propagate(inverse(Matrix::diagonal(sds())), covariance);
}

}  // namespace lavex::factors
