#include "engine/families/factors/changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"

namespace lavex::factors {

Change composed(const Belief& belief, Change::Kind kind, const Frame& drag,
                const std::vector<Change::Override>& curves) {
  const Parameters& parameters = belief.parameters();
  Change change{kind, drag, curves};
  const Parameters next = parameters.after(change);
  for (std::size_t i = 0; i < next.size(); ++i) {
    const continuous::Response flat = next.response(i).flat();
    if (!next.isOpen(i) || continuous::isWithinLimits(flat, belief.limits())) continue;
    const Curve stopped = Curve::along(next.curves[i].direction(),
                                       continuous::stoppedAtLimits(flat, belief.limits()));
    const auto listed = std::ranges::find(change.overrides, i, &Change::Override::indicator);
    (listed == change.overrides.end() ? change.overrides.emplace_back() : *listed) = {i, stopped};
  }
  return change;
}

Frame dragOf(const Belief& belief, const Moments& wanted) {
  const Moments& now = belief.modelPosterior().moments();
  const Matrix root = squareRoot(now.covariance);
  Matrix stretch = root * squareRoot(propagate(inverse(root), wanted.covariance)) * inverse(root);
  // Rounding must not tie together latents that the drag leaves apart.
  for (std::size_t j = 0; j < kAxes; ++j) {
    for (std::size_t k = 0; k < kAxes; ++k) {
      const double unmoved = j == k ? 1 : 0;
      if (std::abs(stretch[j][k] - unmoved) < 1e-13 ||
          std::max(j, k) >= belief.parameters().dimensions)
        stretch[j][k] = unmoved;
    }
  }
  return {wanted.mean - stretch * now.mean, stretch};
}

Change dragTo(const Belief& belief, const Moments& target) {
  return composed(belief, Change::Kind::drag, dragOf(belief, target.in(belief.scale().inverted())),
                  {});
}

Change setCurves(const Belief& belief, const std::vector<Change::Override>& curves) {
  return composed(belief, Change::Kind::curves, {}, curves);
}

Obstacle obstacleTo(const Belief& before, const Belief& after) {
  if (!(after.parameters().load() <= 1)) return Obstacle::load;
  // The scale of a tilted market's bare model is not what anyone sees.
  if (after.overlay().wasTilted) return Obstacle::none;
  const double excess = after.medianScale().excess;
  return excess == 0 || excess <= before.medianScale().excess + 1e-9 ? Obstacle::none
                                                                     : Obstacle::scale;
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

std::optional<Change> allowed(const Belief& belief, Change change) {
  if (obstacleTo(belief, belief.after(change)) != Obstacle::none) return std::nullopt;
  return change;
}

std::optional<Change> oppositeDrag(const Belief& now, const Belief& before, const Belief& after,
                                   double share) {
  const Moments from = before.latents();
  const Moments to = after.latents();
  for (std::size_t f = 0; f < now.parameters().dimensions; ++f) {
    const bool moved =
        std::abs(to.mean[f] - from.mean[f]) + norm(to.covariance[f] - from.covariance[f]) > 1e-9;
    if (moved && !isDraggable(now.parameters(), f)) return allowed(now, {});
  }
  const std::optional<Moments> target = naturalSum(now.latents(), -share, from, to);
  return target ? allowed(now, dragTo(now, *target)) : std::nullopt;
}

std::optional<Curve> oppositeCurve(const Belief& now, const Belief& before, const Belief& after,
                                   std::size_t i, double share) {
  const Curve made = Curve{}.plus(1, before.parameters().curves[i], after.parameters().curves[i]);
  const Curve target = now.parameters().curves[i].plus(
      -share, {}, now.scale().toZ(before.scale().inverted().toZ(made)));
  const continuous::Response flat = now.parameters().response(i, target).flat();
  return continuous::isWithinLimits(flat, now.limits()) ? std::optional(target) : std::nullopt;
}

std::optional<Moments> naturalSum(const Moments& moments, double share, const Moments& from,
                                  const Moments& to) {
  Matrix precision{};
  Vector weightedMean{};
  for (const auto& [part, factor] : {std::pair(&moments, 1.0), {&to, share}, {&from, -share}}) {
    const Matrix own = factor * inverse(part->covariance);
    precision = precision + own;
    weightedMean = weightedMean + own * part->mean;
  }
  if (!(Spectrum(precision).values[0] > 1e-6)) return std::nullopt;
  return Moments{inverse(precision) * weightedMean, inverse(precision)};
}

}  // namespace lavex::factors
