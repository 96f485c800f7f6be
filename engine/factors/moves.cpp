#include "engine/factors/moves.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/continuous/estimates.h"
#include "engine/continuous/moves.h"
#include "engine/continuous/scale.h"
#include "engine/core/refusal.h"
#include "engine/factors/changes.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"
#include "engine/numeric/vector.h"

namespace lavex::factors {
namespace {

void requireAllowed(const Curve& curve, const Answers& answers) {
  continuous::requireWithinLimits({curve.flat(), answers.categories()},
                                  answers.isYesNo() ? "probability" : "median");
}

// Solves a conditional bet by changing the slope along the condition's latent.
class ConditionalBet {
 public:
  ConditionalBet(const Belief& belief, const ConditionalMove& move)
      : answers_(belief.parameters().answers(move.indicator)),
        estimate_(move.estimate),
        curve_(belief.parameters().curves[move.indicator]),
        slab_(belief.slabOf(move.given)),
        across_(curve_.slope - inner(curve_.slope, slab_.normal) * slab_.normal) {
    const double steepest = continuous::slopeOf(Link::probit, kLoadingMax);
    room_ = std::sqrt(std::max(0.0, steepest * steepest - inner(across_, across_)));
    const Posterior& z = belief.posterior();
    const Matrix curvature = z.evidence().curvature() + 2 * outer(across_, across_) +
                             room_ * room_ * outer(slab_.normal, slab_.normal);
    const auto within = [&](double from, double to) {
      return z.within({slab_.normal, {from, to}}, curvature, kAnalysisAccuracy);
    };
    constexpr double kFar = std::numeric_limits<double>::infinity();
    given_ = within(slab_.span.from, slab_.span.to);
    otherwise_ = within(-kFar, slab_.span.from);
    const Nodes above = within(slab_.span.to, kFar);
    otherwise_.points.insert(otherwise_.points.end(), above.points.begin(), above.points.end());
    otherwise_.logWeights.insert(otherwise_.logWeights.end(), above.logWeights.begin(),
                                 above.logWeights.end());
    if (std::min(logSumExp(given_.logWeights), logSumExp(otherwise_.logWeights)) <
        std::log(kProbabilityMin)) {
      refuseField("given", "must be neither impossible nor certain (within one in a million)");
    }
  }

  Curve solve() const {
    const double kept = centreOtherwise(curve_);
    const double side =
        marginalOf(otherwise_, slab_.normal)->mean() > marginalOf(given_, slab_.normal)->mean()
            ? 1
            : -1;
    const auto drift = [&](double slope) {
      return side * (centreOtherwise(withSlope(slope)) - kept);
    };
    const double slope = bracketedRoot(drift, -room_, room_);
    if (std::abs(drift(slope)) > 1e-6) {
      refuseField(answers_.isYesNo() ? "probability" : "median",
                  "is further than one curve can go while it stays the same otherwise");
    }
    return withSlope(slope);
  }

 private:
  Curve withSlope(double slope) const {
    const Curve trial{across_ + slope * slab_.normal};
    const Marginal marginal = marginalOf(given_, trial.direction());
    return Curve::along(trial.direction(), continuous::curveFor(*marginal, Link::probit, answers_,
                                                                norm(trial.slope), estimate_));
  }

  double centreOtherwise(const Curve& curve) const {
    const Marginal marginal = marginalOf(otherwise_, curve.direction());
    return answers_.isYesNo() ? continuous::priceLogOdds(*marginal, {curve.flat(), 2})
                              : continuous::locationUnder(*marginal, curve.flat()).median;
  }

  const Answers& answers_;
  const Estimate& estimate_;
  Curve curve_;
  Slab slab_;
  Vector across_;
  double room_ = 0;
  Nodes given_;
  Nodes otherwise_;
};

class MovePlanner {
 public:
  MovePlanner(const Belief& belief, double reach)
      : belief_(belief), parameters_(belief.parameters()), z_(belief.posterior()), reach_(reach) {}

  Change operator()(const LatentMove& move) const {
    requireBetween("factor", move.factor, 0, parameters_.dimensions - 1);
    const std::size_t f = move.factor;
    requireDraggable(f);
    const Cloud now = belief_.latents();
    Vector sds = now.sds();
    const double shift = checkedMean("mean", move.mean, f) - now.mean[f];
    const double sd = checkedSd("sd", move.sd, f);
    if (move.holdOthers) {
      sds[f] = sd;
      return dragPartly(Cloud::of(now.mean + shift * Vector::unit(f), sds, now.correlations()));
    }
    const Vector regression = 1 / now.covariance[f][f] * now.covariance[f];
    return dragPartly(
        {now.mean + shift * regression,
         now.covariance + (sd * sd - now.covariance[f][f]) * outer(regression, regression)});
  }

  Change operator()(const CloudMove& move) const {
    const std::size_t dimensions = parameters_.dimensions;
    for (const auto& [field, values] : {std::pair("means", &move.means), {"sds", &move.sds}}) {
      if (values->empty() || values->size() == dimensions) continue;
      refuseField(field, fmt::format("must have one number for each of the {} latents, not {}",
                                     dimensions, values->size()));
    }
    const Cloud now = belief_.latents();
    Vector means = now.mean;
    Vector sds = now.sds();
    for (std::size_t f = 0; f < dimensions; ++f) {
      requireDraggable(f);
      if (!move.means.empty())
        means[f] = checkedMean(fmt::format("means[{}]", f), move.means[f], f);
      if (!move.sds.empty()) sds[f] = checkedSd(fmt::format("sds[{}]", f), move.sds[f], f);
    }
    return dragPartly(Cloud::of(means, sds,
                                move.correlations.empty()
                                    ? now.correlations()
                                    : correlationMatrix(move.correlations, dimensions)));
  }

  Change operator()(const NewsMove& move) const {
    const Response response = parameters_.response(move.indicator);
    return newsOf(
        belief_, move.indicator,
        continuous::levelTowards(*z_.along(response.curve), response.flat(),
                                 parameters_.answers(move.indicator), move.estimate, reach_));
  }

  Change operator()(const PriceMove& move) const {
    return setCurves(belief_, {towards(move.indicator, revised(move.indicator, {move.estimate}))});
  }

  Change operator()(const ConditionalMove& move) const {
    return setCurves(belief_, {towards(move.indicator, ConditionalBet(belief_, move).solve())});
  }

  Change operator()(const StateMove& move) const {
    std::vector<Change::Override> curves;
    continuous::forEachRevision(move, [&](std::size_t i, const Forecast& forecast) {
      curves.push_back(towards(i, revised(i, forecast)));
    });
    return setCurves(belief_, curves);
  }

  template <typename OtherFamilysMove>
  Change operator()(const OtherFamilysMove& /*move*/) const {
    refuseField("kind",
                "must be latent, cloud, news, price, conditional or state in a market with several "
                "latents");
  }

 private:
  void requireDraggable(std::size_t factor) const {
    if (isDraggable(parameters_, factor)) return;
    throw Refusal(Fault::conflict, "notDraggable",
                  "a latent can only be dragged while three questions that follow it most are open",
                  "kind");
  }

  double checkedMean(std::string_view field, double mean, std::size_t f) const {
    // Far beyond where every price has reached its limit.
    constexpr double kShiftMax = 1000;
    const Frame y = belief_.display();
    requireBetween(field, mean, y.shift[f] - kShiftMax * norm(y.scale[f]),
                   y.shift[f] + kShiftMax * norm(y.scale[f]));
    return (mean - parameters_.openingMeans[f]) / parameters_.openingSds[f];
  }

  double checkedSd(std::string_view field, double sd, std::size_t f) const {
    const double unit = parameters_.openingSds[f] * belief_.latents().sds()[f] /
                        norm(belief_.scale().frame.scale[f]);
    requireBetween(field, sd, unit / continuous::kScaleRatioMax, unit * continuous::kScaleRatioMax);
    return sd / parameters_.openingSds[f];
  }

  Change dragPartly(const Cloud& target) const {
    const Cloud now = belief_.latents();
    return dragTo(belief_,
                  reach_ < 1 ? naturalSum(now, reach_, now, target).value_or(now) : target);
  }

  Curve revised(std::size_t i, const Forecast& forecast) const {
    const Curve& curve = parameters_.curves[i];
    const Curve turned{forecast.loadings.empty() ? curve.slope
                                                 : slopeOf(forecast.loadings, belief_.scale().frame,
                                                           parameters_.dimensions)};
    const continuous::Curve flat = continuous::revisedCurve(
        *z_.along(curve), parameters_.response(i).flat(), *z_.along(turned), norm(turned.slope),
        parameters_.answers(i), forecast);
    return Curve::along(turned.direction(), flat);
  }

  Change::Override towards(std::size_t i, const Curve& target) const {
    requireAllowed(target, parameters_.answers(i));
    const Curve& now = parameters_.curves[i];
    return {i, reach_ < 1 ? now.plus(reach_, now, target) : target};
  }

  const Belief& belief_;
  const Parameters& parameters_;
  const Posterior& z_;
  double reach_;
};

}  // namespace

Curve curveShowing(const Posterior& posterior, const Answers& answers, const Vector& slope,
                   const Estimate& estimate) {
  const Curve bare{slope};
  const Curve curve = Curve::along(
      bare.direction(),
      continuous::curveFor(*posterior.along(bare), Link::probit, answers, norm(slope), estimate));
  requireAllowed(curve, answers);
  return curve;
}

Change planMove(const Belief& belief, const Move& move, double reach) {
  Change change = std::visit(MovePlanner(belief, reach), move);
  if (const Obstacle obstacle = obstacleTo(belief, change); obstacle != Obstacle::none) {
    refuseFor(obstacle, belief.parameters().dimensions);
  }
  return change;
}

}  // namespace lavex::factors
