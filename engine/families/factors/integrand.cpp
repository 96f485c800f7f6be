#include "engine/families/factors/integrand.h"

#include <algorithm>

#include "engine/families/continuous/tilted_response.h"
#include "engine/model/binned.h"
#include "engine/numeric/normal.h"

namespace lavex::factors {

Integrand::Integrand(std::size_t dimensions, const Frame& prior)
    : dimensions_(dimensions),
      toStandard_(prior.inverted()),
      logPeak_(std::log(std::abs(determinant(toStandard_.scale))) - dimensions * kLogSqrtTwoPi),
      curvature_(transposed(toStandard_.scale) * toStandard_.scale) {}

void Integrand::observe(const Response& response, Category category) {
  if (category == kLeftOut) return;
  const Curve& curve = response.curve;
  curvature_ = curvature_ + outer(curve.slope, curve.slope);
  if (!response.isBinned()) {
    yeses_.push_back(category == kYes ? curve : Curve{-1 * curve.slope, -curve.intercept});
    return;
  }
  bins_.push_back({response, category});
  if (category > 0 && category + 1 < response.categories) {
    const CutPoints& cuts = response.cuts;
    const double width = curve.sharpness * (cuts.atEdge(category) - cuts.atEdge(category - 1));
    binsMax_ +=
        std::log(std::min(1.0, cuts.floorMass() / response.categories + width * normalDensity(0)));
  }
}

void Integrand::tiltBy(const Response& response, const Tilt* tilt) {
  if (tilt == nullptr) return;
  curvature_ = curvature_ + outer(response.curve.slope, response.curve.slope);
  tilted_.emplace_back(response, tilt);
}

void Integrand::evaluate(const Vector& origin, const Vector& axis, std::span<const double> offsets,
                         std::span<double> logs, std::span<double> ceiling) const {
  const Vector start = toStandard_.at(origin);
  const Vector stride = toStandard_.scale * axis;
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    const Vector z = start + offsets[k] * stride;
    logs[k] = logPeak_ - inner(z, z) / 2;
  }
  const auto lineOf = [&](const Curve& curve) {
    return Line{inner(curve.slope, axis), curve.intercept + inner(curve.slope, origin)};
  };
  if (!yeses_.empty()) {
    std::vector<Line> lines(yeses_.size());
    std::ranges::transform(yeses_, lines.begin(), lineOf);
    addLogCurves(Link::probit, lines, offsets, logs);
  }
  for (std::size_t k = 0; k < ceiling.size(); ++k) ceiling[k] = logs[k] + binsMax_;
  for (const auto& [response, category] : bins_) {
    addBinnedRow(response.along(lineOf(response.curve)).bins(), category, offsets, logs);
  }
  if (tilted_.empty()) return;
  std::vector<continuous::TiltedResponse> questions;
  questions.reserve(tilted_.size());
  for (const auto& [response, tilt] : tilted_) {
    questions.push_back({response.along(lineOf(response.curve)), tilt});
  }
  continuous::addLogFactors(questions, offsets, 1, logs);
}

}  // namespace lavex::factors
