#include "engine/families/factors/tilted_moves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/families/continuous/curve_solver.h"
#include "engine/families/factors/changes.h"
#include "engine/families/factors/parted_belief.h"

namespace lavex::factors {
namespace {

// Searches over the model's own posterior, which a drag maps exactly. A point is the slope of that
// normal's log density at the target's mean, and the matrix logarithm of its precision, in the
// coordinate in which the target is standard.
class DragSearch {
 public:
  DragSearch(const Belief& belief, const Moments& target)
      : belief_(belief), model_(belief.modelPosterior().moments()), target_(target) {
    const Moments inZ = target.in(belief.scale().inverted());
    fromTarget_ = {inZ.mean, squareRoot(inZ.covariance)};
  }

  struct Dragged {
    Change change;
    Belief after;
  };

  Dragged start() const { return {{Change::Kind::drag}, belief_}; }
  std::vector<double> startPoint() const { return pointOf(model_); }

  // The curves that the drag to `after` took past a displayed limit, stopped there.
  std::vector<Change::Override> stops(const Belief& after) const {
    std::vector<Change::Override> curves;
    const Parameters& shown = after.effective();
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const continuous::Response flat = shown.response(i).flat();
      if (!shown.isOpen(i) || continuous::isWithinLimits(flat)) continue;
      // One that shares had taken there is not the drag's to bring back.
      if (continuous::isWellPastLimits(belief_.effective().response(i).flat())) continue;
      const Curve stopped = after.standard().inverted().toZ(
          Curve::along(shown.curves[i].direction(), continuous::stoppedAtLimits(flat)));
      curves.push_back({i, after.tangency(i).toOwn(stopped)});
    }
    return curves;
  }

  std::size_t dimensions() const { return belief_.parameters().dimensions; }

  // Infinite unless the display is nearer to the target than it was. The mean counts by its log, so
  // that a far one is not approached at any cost to the spread.
  double residualOf(const Belief& after) const {
    const Frame toTarget = Frame{target_.mean, squareRoot(target_.covariance)}.inverted();
    const auto distance = [](const Moments& shown) {
      return std::hypot(norm(shown.mean), norm(squareRoot(shown.covariance) - Matrix::identity()));
    };
    const Moments shown = after.latents().in(toTarget);
    if (!(distance(shown) < distance(belief_.latents().in(toTarget))))
      return std::numeric_limits<double>::infinity();
    return std::log1p(norm(shown.mean)) + norm(Spectrum(shown.covariance).with([](double variance) {
             return std::log(variance) / 2;
           }));
  }

  std::vector<double> pointOf(const Moments& model) const {
    const Moments own = model.in(fromTarget_.inverted());
    const Spectrum spread(own.covariance);
    const Vector slope = inverse(own.covariance) * own.mean;
    const Matrix logs = spread.with([](double variance) { return -std::log(variance); });
    std::vector<double> x(slope.begin(), slope.begin() + dimensions());
    for (std::size_t j = 0; j < dimensions(); ++j) {
      x.insert(x.end(), logs[j].begin(), logs[j].begin() + j + 1);
    }
    return x;
  }

  std::optional<Dragged> at(std::span<const double> x, bool stopsAtLimits) const {
    constexpr double kLogPrecisionMax = 24;
    Vector slope{};
    Matrix logs{};
    auto next = x.begin();
    for (std::size_t j = 0; j < dimensions(); ++j) slope[j] = *next++;
    for (std::size_t j = 0; j < dimensions(); ++j) {
      for (std::size_t k = 0; k <= j; ++k) logs[j][k] = logs[k][j] = *next++;
    }
    if (!(norm(logs) < kLogPrecisionMax)) return std::nullopt;
    const Matrix covariance = Spectrum(logs).with([](double log) { return std::exp(-log); });
    const Frame drag = dragOf(belief_, Moments{covariance * slope, covariance}.in(fromTarget_));
    Change change = composed(belief_, Change::Kind::drag, drag, {});
    Belief after = belief_.after(change);
    if (stopsAtLimits && after.parameters().load() <= 1) {
      change = composed(belief_, Change::Kind::drag, drag, stops(after));
      after = belief_.after(change);
    }
    if (obstacleTo(belief_, after) != Obstacle::none) return std::nullopt;
    return Dragged{std::move(change), std::move(after)};
  }

  // As in expectation propagation, the tilts are taken for a normal factor that stays as it is.
  std::vector<double> aimOf(const Dragged& dragged) const {
    const Moments wanted = target_.in(dragged.after.scale().inverted());
    const Moments& shown = dragged.after.posterior().moments();
    const Matrix modelPrecision = inverse(model_.covariance);
    const Matrix tiltPrecision = inverse(shown.covariance) - modelPrecision;
    const Vector tiltMean = inverse(shown.covariance) * shown.mean - modelPrecision * model_.mean;
    // Past where that factor allows any answer, the model is stretched as the display should be.
    const Matrix root = squareRoot(model_.covariance);
    const double widest =
        Spectrum(propagate(inverse(squareRoot(shown.covariance)), wanted.covariance))
            .values[kAxes - 1];
    const double least = std::min(1.0, 1 / widest) / 4;
    const Spectrum relative(propagate(root, inverse(wanted.covariance) - tiltPrecision));
    const Matrix covariance =
        propagate(root, relative.with([&](double value) { return 1 / std::max(value, least); }));
    const Vector mean = wanted.mean + covariance * (tiltPrecision * wanted.mean - tiltMean);
    return pointOf(Moments{mean, covariance}.in(dragged.change.frame));
  }

 private:
  const Belief& belief_;
  Moments model_;
  Moments target_;
  Frame fromTarget_;
};

template <typename Aim>
FixedPoint<Belief> solveFor(const Belief& belief, std::span<const std::size_t> indicators,
                            const Aim& aim) {
  const auto curveOf = [](const Belief& any, std::size_t i) { return any.parameters().curves[i]; };
  const auto withCurves = [&](std::span<const Curve> curves) -> std::optional<Belief> {
    Change change;
    for (const Curve& curve : curves) {
      const std::size_t i = indicators[change.overrides.size()];
      const continuous::Response flat = belief.parameters().response(i, curve).flat();
      if (!continuous::isWithinLimits(flat, continuous::Limits::hard)) return std::nullopt;
      change.overrides.push_back({i, curve});
    }
    Belief after = belief.after(change);
    return after.parameters().load() <= 1 ? std::optional(std::move(after)) : std::nullopt;
  };
  return continuous::solveCurves(belief, belief.posterior().moments().mean, indicators, curveOf,
                                 withCurves, aim);
}

}  // namespace

Solution solveDrag(const Belief& belief, const Moments& target) {
  return continuous::runDragSearch(DragSearch(belief, target));
}

FixedPoint<Belief> solveRevisions(const Belief& belief, std::span<const Revision> revisions) {
  std::vector<std::size_t> indicators;
  std::vector<continuous::Level> levels;
  for (const auto& [i, forecast] : revisions) {
    indicators.push_back(i);
    levels.push_back(forecast.overall
                         ? continuous::levelOf(belief.parameters().answers(i), *forecast.overall)
                         : continuous::levelOf(*belief.marginal(i), belief.question(i)));
  }
  return solveFor(belief, indicators, [&](const Belief& now, std::size_t place) {
    const auto& [i, forecast] = revisions[place];
    const Curve& curve = now.parameters().curves[i];
    Vector slope = curve.slope;
    if (!forecast.loadings.empty()) {
      const Vector wanted =
          slopeOf(forecast.loadings, now.standardScale(), now.parameters().dimensions, true);
      slope = slope + 1 / now.tangency(i).ratio * (wanted - now.effective().curves[i].slope) *
                          inverse(now.standard().scale);
    }
    const Moments& z = now.posterior().moments();
    const auto noise = [&](const Vector& any) {
      return std::sqrt(1 + inner(any, z.covariance * any));
    };
    return continuous::corrected(
        curve, z.mean, continuous::residualOf(*now.marginal(i), now.question(i), levels[place]),
        slope, noise(slope) / noise(curve.slope));
  });
}

FixedPoint<Belief> solveConditional(const Belief& belief, const ConditionalMove& move) {
  const std::size_t i = move.indicator;
  const auto partedBy = [&](const Belief& any) {
    const Vector& slope = any.parameters().curves[i].slope;
    return PartedBelief(any.posterior(), any.slabOf(move.given), outer(slope, slope));
  };
  const continuous::Level wanted =
      continuous::levelOf(belief.parameters().answers(i), move.estimate);
  const continuous::Level kept = continuous::levelOf(
      *marginalOf(partedBy(belief).otherwise, belief.parameters().curves[i].direction()),
      belief.question(i));
  return solveFor(belief, std::array{i}, [&](const Belief& now, std::size_t /*place*/) {
    const auto& [given, otherwise] = partedBy(now);
    const Vector normal = now.slabOf(move.given).normal;
    const Curve& curve = now.parameters().curves[i];
    const auto residualIn = [&](const Nodes& nodes, const continuous::Level& level) {
      return continuous::residualOf(*marginalOf(nodes, curve.direction()), now.question(i), level);
    };
    return continuous::correctedAtBoth(
        curve, normal, marginalOf(given, normal)->mean(), residualIn(given, wanted),
        marginalOf(otherwise, normal)->mean(), residualIn(otherwise, kept));
  });
}

}  // namespace lavex::factors
