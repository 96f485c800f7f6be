#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/families/continuous/curve.h"

namespace lavex::continuous {

struct Span {
  double from = 0;
  double to = 0;

  double width() const { return to - from; }
  Span hull(const Span& other) const {
    return {std::min(from, other.from), std::max(to, other.to)};
  }
};

// The trapezoid rule's nodes: `count` consecutive multiples of `step`.
struct Grid {
  double step = 1;
  std::int64_t first = 0;
  std::size_t count = 0;

  static Grid covering(const Span& span, double step);
  std::vector<double> nodes() const;
  bool contains(const Grid& other) const;
};

// How sharply an integrand can bend: V = 1 / prior sd^2 + sum slope^2. The trapezoid rule's
// relative error is about 2 exp(V y^2 / 2 - 2 pi y / step) for any y, so a step of 0.855 / sqrt(V)
// makes it 4e-12. docs/contributors/bounds.md derives it.
class Roughness {
 public:
  explicit Roughness(const Frame& prior) : curvature_(1 / (prior.scale * prior.scale)) {}

  void add(Link link, double slope) {
    // -log cos(t / 2) <= 0.37 t^2 / 2 while |t| <= 2.5.
    curvature_ += (link == Link::logit ? 0.37 : 1) * slope * slope;
    if (link == Link::logit) logitSlopeMax_ = std::max(logitSlopeMax_, std::abs(slope));
  }
  double step() const;
  bool operator==(const Roughness&) const = default;

 private:
  double curvature_;
  double logitSlopeMax_ = 0;
};

// The largest of a fixed series of steps that is at most `step`, so that nearby states share a
// grid.
double ladderStep(double step);

}  // namespace lavex::continuous
