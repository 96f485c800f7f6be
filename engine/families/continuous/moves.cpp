#include "engine/families/continuous/moves.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/families/continuous/changes.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"
#include "engine/model/limits.h"
#include "engine/model/revisions.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"

namespace lavex::continuous {
namespace {

class Planner {
 public:
  Planner(const Belief& belief, double reach)
      : belief_(belief), parameters_(belief.parameters()), reach_(reach) {}

  Solution operator()(const LatentMove& move) const {
    // Far beyond where every price has reached its limit.
    constexpr double kShiftMax = 1000;
    if (move.factor != 0) refuseField("factor", "must be 0: this market has one latent");
    if (!isDraggable(parameters_)) {
      throw Refusal(Fault::conflict, "notDraggable",
                    "the latent can only be dragged while three questions that follow it are open",
                    "kind");
    }
    const Spread now = belief_.latent();
    const Frame y = belief_.scale();
    const double centre = parameters_.opening.mean + now.mean;
    const double unit = parameters_.opening.sd * now.sd / belief_.medianFrame().scale;
    requireBetween("mean", move.mean, centre - kShiftMax * y.scale, centre + kShiftMax * y.scale);
    requireBetween("sd", move.sd, unit / kScaleRatioMax, unit * kScaleRatioMax);
    const Spread target = partWay(now, {move.mean - parameters_.opening.mean, move.sd});
    if (belief_.isTilted()) return solveDrag(belief_, target);
    Solution solution = made(dragTo(belief_, target));
    if (solution.change.overrides.empty()) return solution;
    // Indicators that stopped at their limits can hold the scale back.
    const Spread shown = solution.after.latent();
    solution.lands = std::hypot(shown.mean - target.mean, shown.sd - target.sd) <= 1e-5 * target.sd;
    return solution;
  }

  Solution operator()(const PriceMove& move) const {
    const std::size_t i = move.indicator;
    if (belief_.isTilted()) {
      return partOf(solveRevisions(belief_, std::array{Revision{i, {move.estimate}}}), {&i, 1},
                    estimateField(i));
    }
    return made(setCurves(belief_, {towards(i, revised(i, {move.estimate}), estimateField(i))}));
  }

  Solution operator()(const CurveMove& move) const {
    const Response response = parameters_.responseIn(move.indicator);
    const auto level = [&](double value, std::string_view field) -> Level {
      if (response.isBinned()) {
        return Location{checkedPosition(parameters_.answers(move.indicator), value, field)};
      }
      // A steep curve is all but 0 and 1 at its handles, so only the curve itself has limits.
      if (value <= 0 || value >= 1) {
        refuseField(field, fmt::format("must be above 0 and below 1, not {}", value));
      }
      return logOdds(value);
    };
    const std::array levels{level(move.low, "low"), level(move.high, "high")};
    if (belief_.isTilted()) {
      return partOf(solveHandles(belief_, move.indicator, levels[0], levels[1]),
                    {&move.indicator, 1}, "high");
    }
    const auto height = [&](const Level& at) {
      return response.isBinned()
                 ? response.curve.sharpness * response.cuts.at(std::get<Location>(at).median)
                 : heightAt(response.link, std::get<double>(at));
    };
    const double low = height(levels[0]);
    const double high = height(levels[1]);
    const double slope = (high - low) / (4 * z().sd());
    const Curve curve{slope, (high + low) / 2 - slope * z().mean(), response.curve.sharpness};
    return made(setCurves(belief_, {towards(move.indicator, curve, "high")}));
  }

  Solution operator()(const ConditionalMove& move) const {
    const std::string_view field = estimateField(move.indicator);
    if (belief_.isTilted())
      return partOf(solveConditional(belief_, move), {&move.indicator, 1}, field);
    const Span span = belief_.spanOf(move.given);
    const Posterior given = z().inside(span);
    const Posterior otherwise = z().outside(span);
    const Response response = parameters_.responseIn(move.indicator);
    const auto withSlope = [&](double slope) {
      return curveFor(given, response.with({slope}), parameters_.answers(move.indicator),
                      move.estimate);
    };
    const auto centre = [&](const Curve& curve) {
      return response.isBinned() ? locationUnder(otherwise, response.with(curve)).median
                                 : priceLogOdds(otherwise, response.with(curve));
    };
    const double kept = centre(response.curve);
    const double direction = otherwise.mean() > given.mean() ? 1 : -1;
    const auto drift = [&](double slope) { return direction * (centre(withSlope(slope)) - kept); };
    const double steepest = slopeOf(response.link, kLoadingMax);
    const double slope = bracketedRoot(drift, -steepest, steepest);
    if (std::abs(drift(slope)) > 1e-6) {
      refuseField(field, "is further than one curve can go while it stays the same otherwise");
    }
    return made(setCurves(belief_, {towards(move.indicator, withSlope(slope), field)}));
  }

  Solution operator()(const StateMove& move) const {
    std::vector<std::size_t> indicators;
    std::vector<Change::Override> curves;
    forEachRevision(move, [&](std::size_t i, const Forecast& forecast) {
      if (belief_.isTilted()) {
        if (!forecast.loadings.empty()) checkedLoading(forecast);
        requireEstimate(parameters_.answers(i), forecast);
        indicators.push_back(i);
      } else {
        curves.push_back(towards(i, revised(i, forecast), estimateField(i)));
      }
    });
    if (!belief_.isTilted()) return made(setCurves(belief_, curves));
    return partOf(solveRevisions(belief_, move.indicators), indicators, "");
  }

  template <typename OtherFamilysMove>
  Solution operator()(const OtherFamilysMove& /*move*/) const {
    refuseField("kind", "is not a move of a market with one continuous latent");
  }

 private:
  const Posterior& z() const { return belief_.posterior(); }

  Solution made(std::optional<Change> change, bool lands = true) const {
    if (!change) {
      throw Refusal(Fault::invalid, "scaleLimit",
                    fmt::format("the move would take the latent's scale outside 1/{0} to {0} times "
                                "what it opened with",
                                kScaleRatioMax));
    }
    Belief after = belief_.after(*change);
    return {std::move(*change), std::move(after), lands};
  }

  // The part `reach` of the way to the curves that were found. With a `field`, the move did not
  // name their loadings, and is refused if it takes one past the limit.
  Solution partOf(const FixedPoint<Belief>& found, std::span<const std::size_t> indicators,
                  std::string_view field) const {
    const Belief& solved = found.value ? *found.value : belief_;
    std::vector<Change::Override> curves;
    for (const std::size_t i : indicators) {
      const Curve target = solved.parameters().inZ(i);
      if (!field.empty() && std::abs(target.slope) > std::abs(parameters_.inZ(i).slope) + 1e-9) {
        const double slope = solved.effectiveCurve(i).slope * solved.standard().scale;
        requireWithinLimits(parameters_.response(i, {slope, 0, 1}), field);
      }
      curves.push_back({i, parameters_.inZ(i).towards(target, reach_)});
    }
    return made(setCurves(belief_, curves), found.hasConverged);
  }

  Spread partWay(Spread now, Spread target) const {
    return reach_ < 1 ? Natural(now).plus(reach_, now, target).value_or(now) : target;
  }

  std::string_view estimateField(std::size_t i) const {
    return lavex::estimateField(parameters_.answers(i));
  }

  Curve revised(std::size_t i, const Forecast& forecast) const {
    const Response response = parameters_.responseIn(i);
    const double slope = forecast.loadings.empty()
                             ? response.curve.slope
                             : slopeOf(response.link, checkedLoading(forecast));
    return revisedCurve(z(), response, z(), slope, parameters_.answers(i), forecast);
  }

  Change::Override towards(std::size_t i, const Curve& target, std::string_view field) const {
    requireWithinLimits(parameters_.response(i, target), field);
    return {i, parameters_.inZ(i).towards(target, reach_)};
  }

  const Belief& belief_;
  const Parameters& parameters_;
  double reach_;
};

}  // namespace

void forEachRevision(const StateMove& move,
                     const std::function<void(std::size_t, const Forecast&)>& visit) {
  if (!move.weights.empty()) refuseField("weights", "are for scenario markets");
  if (move.indicators.empty()) refuseField("indicators", "must not be empty");
  visitRevisions(move.indicators, visit);
}

void requireEstimate(const Answers& answers, const Forecast& forecast) {
  requireNoScenarios(forecast);
  if (forecast.overall) levelOf(answers, *forecast.overall);
}

Solution planMove(const Belief& belief, const Move& move, double reach) {
  Solution solution = std::visit(Planner(belief, reach), move);
  solution.after.parameters().requirePlausible();
  return solution;
}

}  // namespace lavex::continuous
