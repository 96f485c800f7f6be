#include "engine/families/continuous/tilted_moves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/families/continuous/changes.h"
#include "engine/families/continuous/tilted_weights.h"

namespace lavex::continuous {
namespace {

// Searches over the model's own posterior, which a drag shifts and scales exactly. A point is the
// slope of that normal's log density at the target's mean, and the log of its precision: what the
// tilts add to either changes slowly. All is in the z of the state before the drag.
class DragSearch {
 public:
  DragSearch(const Belief& belief, Spread target)
      : belief_(belief),
        model_{belief.modelPosterior().mean(), belief.modelPosterior().sd()},
        hasEvidence_(!belief.modelPosterior().evidence().isPrior()),
        target_(target),
        centre_(inZ(belief)) {}

  struct Dragged {
    // From the new z to the old.
    Frame drag;
    Change change;
    Belief after;
  };

  Dragged start() const { return {{}, {Change::Kind::drag, belief_.parameters().frame}, belief_}; }
  std::vector<double> startPoint() const { return pointOf(model_); }

  // The curves that the drag to `after` took past a displayed limit, stopped there.
  std::vector<Change::Override> stops(const Belief& after) const {
    std::vector<Change::Override> curves;
    const Parameters shown = after.effective();
    const Frame standard = after.standard();
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Response response = shown.response(i, standard.toZ(shown.inZ(i)));
      if (!shown.isOpen(i) || isWithinLimits(response)) continue;
      // One that shares had taken there is not the drag's to bring back.
      const Curve before = belief_.standard().toZ(belief_.effectiveCurve(i));
      if (isWellPastLimits(shown.response(i, before))) continue;
      const Curve stopped = standard.toU(stoppedAtLimits(response));
      curves.push_back({i, after.tangency(i).toOwn(stopped)});
    }
    return curves;
  }

  Spread inZ(const Belief& belief) const {
    const Frame y = belief.scale();
    return {(target_.mean - y.shift) / y.scale, target_.sd / y.scale};
  }

  // Infinite unless the display is nearer to the target than it was. The mean counts by its log, so
  // that a far one is not approached at any cost to the spread.
  double residualOf(const Belief& after) const {
    const auto distance = [&](Spread shown) {
      return std::hypot(shown.mean - target_.mean, shown.sd - target_.sd);
    };
    const Spread shown = after.latent();
    if (!(distance(shown) < distance(belief_.latent())))
      return std::numeric_limits<double>::infinity();
    return std::log1p(std::abs(shown.mean - target_.mean) / target_.sd) +
           std::abs(std::log(shown.sd / target_.sd));
  }

  std::vector<double> pointOf(Spread model) const {
    return {(model.mean - centre_.mean) * centre_.sd / (model.sd * model.sd),
            -2 * std::log(model.sd)};
  }

  std::optional<Dragged> at(std::span<const double> x, bool stopsAtLimits) const {
    constexpr double kLogStretchMax = 12;
    if (!(std::abs(x[1] / 2 + std::log(model_.sd)) < kLogStretchMax)) return std::nullopt;
    const double sd = std::exp(-x[1] / 2);
    const Frame drag = dragOf(belief_.modelPosterior(), centre_.mean + x[0] * sd * sd / centre_.sd,
                              sd / model_.sd);
    Change change = composed(belief_, Change::Kind::drag, drag, {});
    Belief after = belief_.after(change);
    if (stopsAtLimits) {
      change = composed(belief_, Change::Kind::drag, drag, stops(after));
      after = belief_.after(change);
    }
    if (after.scaleExcess() > 0 && after.scaleExcess() > belief_.scaleExcess()) return std::nullopt;
    return Dragged{drag, std::move(change), std::move(after)};
  }

  // As in expectation propagation, the tilts are taken for a normal factor that stays as it is.
  std::vector<double> aimOf(const Dragged& dragged) const {
    const Spread wanted = inZ(dragged.after);
    const TiltedWeights& shown = dragged.after.weights(Evidence::all);
    const auto [centre, sd] = shown.moments;
    // What must be added to the log density, as linear * t + square * t^2 in its own sds t.
    const double narrowing = sd * sd / (wanted.sd * wanted.sd);
    double linear = narrowing * (wanted.mean - centre) / sd;
    double square = (1 - narrowing) / 2;
    // With no evidence, that is all that a drag does, and the true shape gives Newton's step.
    const double determinant = shown.kurtosis - 1 - shown.skewness * shown.skewness;
    if (!hasEvidence_ && determinant > 0.2) {
      square = (2 * square - shown.skewness * linear) / determinant;
      linear -= shown.skewness * square;
    }
    // Past where that allows any answer, the model is stretched as the display should be.
    const double modelPrecision = 1 / (model_.sd * model_.sd);
    const double exact = modelPrecision - 2 * square / (sd * sd);
    const double precision = std::max(exact, modelPrecision * std::min(1.0, narrowing) / 4);
    // The log density keeps the slope that was found at the wanted mean.
    const double slope =
        linear / sd + modelPrecision * (model_.mean - centre) - exact * (wanted.mean - centre);
    const double mean = wanted.mean + slope / precision;
    const Frame& drag = dragged.drag;
    return pointOf({drag.shift + drag.scale * mean, drag.scale / std::sqrt(precision)});
  }

 private:
  const Belief& belief_;
  Spread model_;
  bool hasEvidence_;
  Spread target_;
  Spread centre_;
};

template <typename Aim>
FixedPoint<Belief> solveFor(const Belief& belief, std::span<const std::size_t> indicators,
                            const Aim& aim) {
  const auto curveOf = [](const Belief& any, std::size_t i) { return any.parameters().inZ(i); };
  const auto withCurves = [&](std::span<const Curve> curves) -> std::optional<Belief> {
    std::vector<Change::Override> overrides;
    for (const Curve& curve : curves) {
      const std::size_t i = indicators[overrides.size()];
      if (!isWithinLimits(belief.parameters().response(i, curve), Limits::hard))
        return std::nullopt;
      overrides.push_back({i, curve});
    }
    return belief.after(composed(belief, Change::Kind::curves, {}, overrides));
  };
  return solveCurves(belief, belief.moments().mean, indicators, curveOf, withCurves, aim);
}

}  // namespace

Solution solveDrag(const Belief& belief, Spread target) {
  return runDragSearch(DragSearch(belief, target));
}

FixedPoint<Belief> solveRevisions(const Belief& belief, std::span<const Revision> revisions) {
  std::vector<std::size_t> indicators;
  std::vector<Level> levels;
  for (const auto& [i, forecast] : revisions) {
    indicators.push_back(i);
    levels.push_back(forecast.overall ? levelOf(belief.parameters().answers(i), *forecast.overall)
                                      : levelOf(belief.posterior(), belief.question(i)));
  }
  return solveFor(belief, indicators, [&](const Belief& now, std::size_t place) {
    const auto& [i, forecast] = revisions[place];
    const TiltedResponse question = now.question(i);
    const auto& [curve, categories, link, cuts] = question.response;
    double slope = curve.slope;
    if (!forecast.loadings.empty()) {
      const double wanted = slopeOf(link, forecast.loadings[0]) / now.standard().scale;
      slope += (wanted - now.effectiveCurve(i).slope) / now.tangency(i).ratio;
    }
    const Posterior& z = now.posterior();
    return corrected(curve, z.mean(), residualOf(z, question, levels[place]), slope,
                     noiseUnder(link, slope * z.sd()) / noiseUnder(link, curve.slope * z.sd()));
  });
}

FixedPoint<Belief> solveHandles(const Belief& belief, std::size_t indicator, const Level& low,
                                const Level& high) {
  return solveFor(belief, std::array{indicator}, [&](const Belief& now, std::size_t /*place*/) {
    const TiltedResponse question = now.question(indicator);
    const auto [mean, sd] = now.moments();
    const auto residualAt = [&](double z, const Level& level) {
      return Residual{residualOf(certainOf(z), question, level).height};
    };
    return correctedAtBoth(question.response.curve, 1.0, mean - 2 * sd,
                           residualAt(mean - 2 * sd, low), mean + 2 * sd,
                           residualAt(mean + 2 * sd, high));
  });
}

FixedPoint<Belief> solveConditional(const Belief& belief, const ConditionalMove& move) {
  const std::size_t i = move.indicator;
  const Span span = belief.spanOf(move.given);
  const Level wanted = levelOf(belief.parameters().answers(i), move.estimate);
  const Level kept = levelOf(belief.posterior().outside(span), belief.question(i));
  return solveFor(belief, std::array{i}, [&](const Belief& now, std::size_t /*place*/) {
    const Span stretch = now.spanOf(move.given);
    const Posterior given = now.posterior().inside(stretch);
    const Posterior otherwise = now.posterior().outside(stretch);
    const TiltedResponse question = now.question(i);
    return correctedAtBoth(question.response.curve, 1.0, given.mean(),
                           residualOf(given, question, wanted), otherwise.mean(),
                           residualOf(otherwise, question, kept));
  });
}

}  // namespace lavex::continuous
