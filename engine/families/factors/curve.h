#pragma once

#include <span>

#include "engine/families/continuous/curve.h"
#include "engine/families/factors/algebra.h"

namespace lavex::factors {

// How an indicator follows the latents z: as a continuous market's probit curve follows slope . z.
struct Curve {
  Vector slope{};
  double intercept = 0;
  double sharpness = 0;

  // A unit vector along the slope. Any one will do where that is zero.
  Vector direction() const;
  // Over direction() . z, and back.
  continuous::Curve flat() const { return {norm(slope), intercept, sharpness}; }
  static Curve along(const Vector& direction, const continuous::Curve& flat) {
    return {flat.slope * direction, flat.intercept, flat.sharpness};
  }
  // This plus `share` times the way from `from` to `to`.
  Curve plus(double share, const Curve& from, const Curve& to) const;
  bool operator==(const Curve&) const = default;
};

// The coordinate u = shift + scale * z.
struct Frame {
  Vector shift{};
  Matrix scale = Matrix::identity();

  Vector at(const Vector& z) const { return shift + scale * z; }
  Curve toZ(const Curve& inU) const {
    return {inU.slope * scale, inU.intercept + inner(inU.slope, shift), inU.sharpness};
  }
  // This frame after the old z becomes `inner.at(z)`.
  Frame then(const Frame& inner) const { return {at(inner.shift), scale * inner.scale}; }
  Frame inverted() const {
    const Matrix back = inverse(scale);
    return {-1 * (back * shift), back};
  }
  bool operator==(const Frame&) const = default;
};

// All that an indicator's likelihood depends on. With no categories, it is left out.
struct Response {
  Curve curve;
  int categories = 0;
  CutPoints cuts;

  bool isPresent() const { return categories > 0; }
  bool isBinned() const { return categories > 2; }
  // The same question on one latent, with this line. flat() is along its own slope.
  continuous::Response along(Line line) const {
    return {{line.slope, line.intercept, curve.sharpness}, categories, Link::probit, cuts};
  }
  continuous::Response flat() const { return along({norm(curve.slope), curve.intercept}); }
  // Writes log P(category | point), category after category.
  void fillRows(std::span<const Vector> points, std::span<double> rows) const;
};

// A normal distribution's mean and covariance, or any other's.
struct Moments {
  Vector mean{};
  Matrix covariance = Matrix::identity();

  Moments in(const Frame& frame) const {
    return {frame.at(mean), propagate(frame.scale, covariance)};
  }
  Vector sds() const;
  Matrix correlations() const;
  static Moments of(const Vector& mean, const Vector& sds, const Matrix& correlations) {
    return {mean, propagate(Matrix::diagonal(sds), correlations)};
  }
};

}  // namespace lavex::factors
