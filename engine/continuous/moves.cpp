#include "engine/continuous/moves.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/continuous/changes.h"
#include "engine/continuous/estimates.h"
#include "engine/continuous/scale.h"
#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"

namespace lavex::continuous {
namespace {

class Planner {
 public:
  Planner(const Belief& belief, double reach)
      : belief_(belief), parameters_(belief.parameters()), z_(belief.posterior()), reach_(reach) {}

  std::optional<Change> operator()(const LatentMove& move) const {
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
    const double unit = parameters_.opening.sd * z_.sd();
    requireBetween("mean", move.mean, centre - kShiftMax * y.scale, centre + kShiftMax * y.scale);
    requireBetween("sd", move.sd, unit / kScaleRatioMax, unit * kScaleRatioMax);
    return dragTo(belief_, partWay(now, {move.mean - parameters_.opening.mean, move.sd}));
  }

  std::optional<Change> operator()(const NewsMove& move) const {
    const std::size_t i = move.indicator;
    return newsOf(
        belief_, i,
        levelTowards(z_, parameters_.responseIn(i), parameters_.answers(i), move.estimate, reach_));
  }

  std::optional<Change> operator()(const PriceMove& move) const {
    const Curve curve = revised(move.indicator, {move.estimate});
    return setCurves(belief_, {towards(move.indicator, curve, estimateField(move.indicator))});
  }

  std::optional<Change> operator()(const CurveMove& move) const {
    const Response response = parameters_.responseIn(move.indicator);
    const auto height = [&](double value, std::string_view field) {
      if (response.isBinned()) {
        return response.curve.sharpness *
               checkedPosition(parameters_.answers(move.indicator), value, field);
      }
      // A steep curve is all but 0 and 1 at its handles, so only the curve itself has limits.
      if (value <= 0 || value >= 1) {
        refuseField(field, fmt::format("must be above 0 and below 1, not {}", value));
      }
      return response.link == Link::logit ? logOdds(value) : normalQuantile(value);
    };
    const double low = height(move.low, "low");
    const double high = height(move.high, "high");
    const double slope = (high - low) / (4 * z_.sd());
    const Curve curve{slope, (high + low) / 2 - slope * z_.mean(), response.curve.sharpness};
    return setCurves(belief_, {towards(move.indicator, curve, "high")});
  }

  std::optional<Change> operator()(const ConditionalMove& move) const {
    const Span span = belief_.spanOf(move.given);
    const Posterior given = z_.inside(span);
    const Posterior otherwise = z_.outside(span);
    const Response response = parameters_.responseIn(move.indicator);
    const auto withSlope = [&](double slope) {
      return curveFor(given, response.link, parameters_.answers(move.indicator), slope,
                      move.estimate);
    };
    const auto centre = [&](const Curve& curve) {
      return response.isBinned() ? locationUnder(otherwise, curve).median
                                 : priceLogOdds(otherwise, {curve, 2, response.link});
    };
    const double kept = centre(response.curve);
    const double direction = otherwise.mean() > given.mean() ? 1 : -1;
    const auto drift = [&](double slope) { return direction * (centre(withSlope(slope)) - kept); };
    const double steepest = slopeOf(response.link, kLoadingMax);
    const double slope = bracketedRoot(drift, -steepest, steepest);
    const std::string_view field = estimateField(move.indicator);
    if (std::abs(drift(slope)) > 1e-6) {
      refuseField(field, "is further than one curve can go while it stays the same otherwise");
    }
    return setCurves(belief_, {towards(move.indicator, withSlope(slope), field)});
  }

  std::optional<Change> operator()(const StateMove& move) const {
    std::vector<Change::Override> curves;
    forEachRevision(move, [&](std::size_t i, const Forecast& forecast) {
      curves.push_back(towards(i, revised(i, forecast), estimateField(i)));
    });
    return setCurves(belief_, curves);
  }

  template <typename OtherFamilysMove>
  std::optional<Change> operator()(const OtherFamilysMove& /*move*/) const {
    refuseField("kind", "is not a move of a market with one continuous latent");
  }

 private:
  Spread partWay(Spread now, Spread target) const {
    return reach_ < 1 ? Natural(now).plus(reach_, now, target).value_or(now) : target;
  }

  std::string_view estimateField(std::size_t i) const {
    return parameters_.answers(i).isYesNo() ? "probability" : "median";
  }

  Curve revised(std::size_t i, const Forecast& forecast) const {
    const Response response = parameters_.responseIn(i);
    const double slope = forecast.loadings.empty()
                             ? response.curve.slope
                             : slopeOf(response.link, checkedLoading(forecast));
    return revisedCurve(z_, response, z_, slope, parameters_.answers(i), forecast);
  }

  Change::Override towards(std::size_t i, const Curve& target, std::string_view field) const {
    requireWithinLimits(parameters_.response(i, target), field);
    return {i, parameters_.inZ(i).towards(target, reach_)};
  }

  const Belief& belief_;
  const Parameters& parameters_;
  const Posterior& z_;
  double reach_;
};

}  // namespace

void forEachRevision(const StateMove& move,
                     const std::function<void(std::size_t, const Forecast&)>& visit) {
  if (!move.weights.empty()) refuseField("weights", "are for scenario markets");
  if (move.indicators.empty()) refuseField("indicators", "must not be empty");
  visitRevisions(move.indicators, visit);
}

Change planMove(const Belief& belief, const Move& move, double reach) {
  std::optional<Change> change = std::visit(Planner(belief, reach), move);
  if (change) return std::move(*change);
  throw Refusal(Fault::invalid, "scaleLimit",
                fmt::format("the move would take the latent's scale outside 1/{0} to {0} times "
                            "what it opened with",
                            kScaleRatioMax));
}

}  // namespace lavex::continuous
