#include "engine/factors/changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/continuous/estimates.h"
#include "engine/continuous/scale.h"
#include "engine/core/refusal.h"

namespace lavex::factors {
namespace {

// Drags, sets `curves`, and stops at its limit whatever would pass one.
Change composed(const Parameters& parameters, Change::Kind kind, const Frame& drag,
                const std::vector<Change::Override>& curves) {
  Change change{kind, drag, curves};
  const Parameters next = parameters.after(change);
  for (std::size_t i = 0; i < next.size(); ++i) {
    const continuous::Response flat = next.response(i).flat();
    if (!next.isOpen(i) || continuous::isWithinLimits(flat)) continue;
    const Curve stopped =
        Curve::along(next.curves[i].direction(), continuous::stoppedAtLimits(flat));
    const auto listed = std::ranges::find(change.overrides, i, &Change::Override::indicator);
    (listed == change.overrides.end() ? change.overrides.emplace_back() : *listed) = {i, stopped};
  }
  return change;
}

}  // namespace

Change newsOf(const Belief& belief, std::size_t indicator, const continuous::Level& level) {
  const Parameters& parameters = belief.parameters();
  const Response response = parameters.response(indicator);
  const Vector direction = response.curve.direction();
  const Marginal marginal =
      belief.posterior().along(direction, continuous::slopeOf(Link::probit, kLoadingMax));
  const continuous::News news = continuous::newsUnder(*marginal, response.flat(), level);
  if (isDraggable(parameters, (*parameters.anchors)[indicator].home)) {
    const Vector covariance = belief.posterior().cloud().covariance * direction;
    const Vector regression = 1 / inner(covariance, direction) * covariance;
    const Frame drag{news.drag.shift * regression,
                     Matrix::identity() + (news.drag.scale - 1) * outer(regression, direction)};
    Change change = composed(parameters, Change::Kind::news, drag,
                             {{indicator, Curve::along(direction, news.dragged)}});
    if (obstacleTo(belief, change) == Obstacle::none) return change;
  }
  const continuous::Curve alone = continuous::curveAt(*marginal, response.flat(), level);
  return composed(parameters, Change::Kind::news, {},
                  {{indicator, Curve::along(direction, alone)}});
}

Change dragTo(const Belief& belief, const Cloud& target) {
  const Cloud& now = belief.posterior().cloud();
  const Cloud wanted = target.in(belief.scale().frame.inverted());
  const Matrix root = squareRoot(now.covariance);
  Matrix stretch = root * squareRoot(carried(inverse(root), wanted.covariance)) * inverse(root);
  // Rounding must not tie together latents that the drag leaves apart.
  for (std::size_t j = 0; j < kAxes; ++j) {
    for (std::size_t k = 0; k < kAxes; ++k) {
      const double unmoved = j == k ? 1 : 0;
      if (std::abs(stretch[j][k] - unmoved) < 1e-13 ||
          std::max(j, k) >= belief.parameters().dimensions)
        stretch[j][k] = unmoved;
    }
  }
  return composed(belief.parameters(), Change::Kind::drag,
                  {wanted.mean - stretch * now.mean, stretch}, {});
}

Change setCurves(const Belief& belief, const std::vector<Change::Override>& curves) {
  return composed(belief.parameters(), Change::Kind::curves, {}, curves);
}

Obstacle obstacleTo(const Belief& belief, const Change& change) {
  const Parameters next = belief.parameters().after(change);
  if (!(next.load() <= 1)) return Obstacle::load;
  const double excess = scaleOf(next).excess;
  return excess == 0 || excess <= belief.scale().excess + 1e-9 ? Obstacle::none : Obstacle::scale;
}

void refuseFor(Obstacle obstacle, std::size_t dimensions) {
  if (obstacle == Obstacle::load) {
    throw Refusal(Fault::invalid, "tooSharp",
                  fmt::format("the market would have more strongly loaded questions and bins than "
                              "{} latents can be priced with: use fewer, weaker loadings, or "
                              "less extreme prices",
                              dimensions));
  }
  throw Refusal(Fault::invalid, "scaleLimit",
                fmt::format("a latent's scale would leave 1/{0} to {0} times what it opened with, "
                            "or its correlation with the others would pass {1}",
                            continuous::kScaleRatioMax, kCorrelationMax));
}

std::optional<Cloud> naturalSum(const Cloud& cloud, double share, const Cloud& from,
                                const Cloud& to) {
  Matrix precision{};
  Vector weightedMean{};
  for (const auto& [part, factor] : {std::pair(&cloud, 1.0), {&to, share}, {&from, -share}}) {
    const Matrix own = factor * inverse(part->covariance);
    precision = precision + own;
    weightedMean = weightedMean + own * part->mean;
  }
  if (!(Spectrum(precision).values[0] > 1e-6)) return std::nullopt;
  return Cloud{inverse(precision) * weightedMean, inverse(precision)};
}

}  // namespace lavex::factors
