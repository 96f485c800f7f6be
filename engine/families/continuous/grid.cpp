#include "engine/families/continuous/grid.h"

#include <cmath>
#include <numbers>

namespace lavex::continuous {

Grid Grid::covering(const Span& span, double step) {
  const auto first = static_cast<std::int64_t>(std::floor(span.from / step));
  const auto last = static_cast<std::int64_t>(std::ceil(span.to / step));
  return {step, first, static_cast<std::size_t>(last - first + 1)};
}

std::vector<double> Grid::nodes() const {
  std::vector<double> result(count);
  for (int k = 0; k < static_cast<int>(count); ++k) {
    result[k] = (static_cast<double>(first) + k) * step;
  }
  return result;
}

bool Grid::contains(const Grid& other) const {
  return step == other.step && first <= other.first &&
         static_cast<std::size_t>(other.first - first) + other.count <= count;
}

double Roughness::step() const {
  constexpr double kLogAccuracy = 27;
  double strip = std::sqrt(2 * kLogAccuracy / curvature_);
  // The logistic function has poles, which the strip must stay clear of.
  if (strip * logitSlopeMax_ > 2.5) strip = 2.5 / logitSlopeMax_;
  return 2 * std::numbers::pi * strip / (kLogAccuracy + curvature_ * strip * strip / 2);
}

double ladderStep(double step) {
  int exponent = 0;
  const double mantissa = std::frexp(step, &exponent);
  return std::ldexp(std::floor(mantissa * 8) / 8, exponent);
}

}  // namespace lavex::continuous
