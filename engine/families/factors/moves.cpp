#include "engine/families/factors/moves.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/core/refusal.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/moves.h"
#include "engine/families/continuous/scale.h"
#include "engine/families/factors/changes.h"
#include "engine/families/factors/parted_belief.h"
#include "engine/numeric/roots.h"

namespace lavex::factors {
namespace {

void requireAllowed(const Parameters& parameters, std::size_t i, const Curve& curve) {
  continuous::requireWithinLimits(parameters.response(i, curve).flat(),
                                  estimateField(parameters.answers(i)));
}

// Solves a conditional bet by changing the slope along the condition's latent.
class ConditionalBet {
 public:
  ConditionalBet(const Belief& belief, const ConditionalMove& move)
      : answers_(belief.parameters().answers(move.indicator)),
        estimate_(move.estimate),
        response_(belief.parameters().response(move.indicator).flat()),
        curve_(belief.parameters().curves[move.indicator]),
        slab_(belief.slabOf(move.given)),
        across_(curve_.slope - inner(curve_.slope, slab_.normal) * slab_.normal),
        room_(roomBeside(across_)),
        parts_(belief.posterior(), slab_,
               2 * outer(across_, across_) + room_ * room_ * outer(slab_.normal, slab_.normal)) {}

  Curve solve() const {
    const double kept = centreOtherwise(curve_);
    const double side = marginalOf(parts_.otherwise, slab_.normal)->mean() >
                                marginalOf(parts_.given, slab_.normal)->mean()
                            ? 1
                            : -1;
    const auto drift = [&](double slope) {
      return side * (centreOtherwise(withSlope(slope)) - kept);
    };
    const double slope = bracketedRoot(drift, -room_, room_);
    if (std::abs(drift(slope)) > 1e-6) {
      refuseField(estimateField(answers_),
                  "is further than one curve can go while it stays the same otherwise");
    }
    return withSlope(slope);
  }

 private:
  static double roomBeside(const Vector& across) {
    const double steepest = continuous::slopeOf(Link::probit, kLoadingMax);
    return std::sqrt(std::max(0.0, steepest * steepest - inner(across, across)));
  }

  Curve withSlope(double slope) const {
    const Curve trial{across_ + slope * slab_.normal};
    const Marginal marginal = marginalOf(parts_.given, trial.direction());
    return Curve::along(
        trial.direction(),
        continuous::curveFor(*marginal, response_.with(trial.flat()), answers_, estimate_));
  }

  double centreOtherwise(const Curve& curve) const {
    const Marginal marginal = marginalOf(parts_.otherwise, curve.direction());
    return answers_.isYesNo()
               ? continuous::priceLogOdds(*marginal, response_.with(curve.flat()))
               : continuous::locationUnder(*marginal, response_.with(curve.flat())).median;
  }

  const Answers& answers_;
  const Estimate& estimate_;
  continuous::Response response_;
  Curve curve_;
  Slab slab_;
  Vector across_;
  double room_;
  PartedBelief parts_;
};

class MovePlanner {
 public:
  MovePlanner(const Belief& belief, double reach)
      : belief_(belief), parameters_(belief.parameters()), z_(belief.posterior()), reach_(reach) {}

  Solution operator()(const LatentMove& move) const {
    requireBetween("factor", move.factor, 0, parameters_.dimensions - 1);
    const std::size_t f = move.factor;
    requireDraggable(f);
    const Moments now = belief_.latents();
    Vector sds = now.sds();
    const double shift = checkedMean("mean", move.mean, f) - now.mean[f];
    const double sd = checkedSd("sd", move.sd, f);
    if (move.holdOthers) {
      sds[f] = sd;
      return dragPartly(Moments::of(now.mean + shift * Vector::unit(f), sds, now.correlations()));
    }
    const Vector regression = 1 / now.covariance[f][f] * now.covariance[f];
    return dragPartly(
        {now.mean + shift * regression,
         now.covariance + (sd * sd - now.covariance[f][f]) * outer(regression, regression)});
  }

  Solution operator()(const CloudMove& move) const {
    const std::size_t dimensions = parameters_.dimensions;
    for (const auto& [field, values] : {std::pair("means", &move.means), {"sds", &move.sds}}) {
      if (values->empty() || values->size() == dimensions) continue;
      refuseField(field, fmt::format("must have one number for each of the {} latents, not {}",
                                     dimensions, values->size()));
    }
    const Moments now = belief_.latents();
    Vector means = now.mean;
    Vector sds = now.sds();
    for (std::size_t f = 0; f < dimensions; ++f) {
      requireDraggable(f);
      if (!move.means.empty())
        means[f] = checkedMean(fmt::format("means[{}]", f), move.means[f], f);
      if (!move.sds.empty()) sds[f] = checkedSd(fmt::format("sds[{}]", f), move.sds[f], f);
    }
    return dragPartly(Moments::of(means, sds,
                                  move.correlations.empty()
                                      ? now.correlations()
                                      : correlationMatrix(move.correlations, dimensions)));
  }

  Solution operator()(const PriceMove& move) const {
    const std::size_t i = move.indicator;
    if (belief_.isTilted()) {
      return partOf(solveRevisions(belief_, std::array{Revision{i, {move.estimate}}}), {&i, 1});
    }
    return made(setCurves(belief_, {towards(i, revised(i, {move.estimate}))}));
  }

  Solution operator()(const ConditionalMove& move) const {
    const std::size_t i = move.indicator;
    if (!belief_.isTilted()) {
      return made(setCurves(belief_, {towards(i, ConditionalBet(belief_, move).solve())}));
    }
    const FixedPoint<Belief> found = solveConditional(belief_, move);
    if (found.value) {
      const Vector& slope = found.value->effective().curves[i].slope;
      if (norm(slope) > norm(belief_.effective().curves[i].slope)) {
        requireAllowed(parameters_, i, {slope, 0, 1});
      }
    }
    return partOf(found, {&i, 1});
  }

  Solution operator()(const StateMove& move) const {
    std::vector<std::size_t> indicators;
    std::vector<Change::Override> curves;
    continuous::forEachRevision(move, [&](std::size_t i, const Forecast& forecast) {
      if (belief_.isTilted()) {
        if (!forecast.loadings.empty()) {
          slopeOf(forecast.loadings, belief_.standardScale(), parameters_.dimensions);
        }
        continuous::requireEstimate(parameters_.answers(i), forecast);
        indicators.push_back(i);
      } else {
        curves.push_back(towards(i, revised(i, forecast)));
      }
    });
    if (!belief_.isTilted()) return made(setCurves(belief_, curves));
    return partOf(solveRevisions(belief_, move.indicators), indicators);
  }

  template <typename OtherFamilysMove>
  Solution operator()(const OtherFamilysMove& /*move*/) const {
    refuseField(
        "kind",
        "must be buy, latent, cloud, news, price, conditional or state in a market with several "
        "latents");
  }

 private:
  Solution made(Change change, bool lands = true) const {
    Belief after = belief_.after(change);
    if (const Obstacle obstacle = obstacleTo(belief_, after); obstacle != Obstacle::none) {
      refuseFor(obstacle, parameters_.dimensions);
    }
    return {std::move(change), std::move(after), lands};
  }

  // The part `reach` of the way to the curves that were found.
  Solution partOf(const FixedPoint<Belief>& found, std::span<const std::size_t> indicators) const {
    const Belief& solved = found.value ? *found.value : belief_;
    std::vector<Change::Override> curves;
    for (const std::size_t i : indicators) {
      const Curve& now = parameters_.curves[i];
      curves.push_back({i, now.plus(reach_, now, solved.parameters().curves[i])});
    }
    return made(setCurves(belief_, curves), found.hasConverged);
  }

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
                        norm(belief_.medianFrame().scale[f]);
    requireBetween(field, sd, unit / continuous::kScaleRatioMax, unit * continuous::kScaleRatioMax);
    return sd / parameters_.openingSds[f];
  }

  Solution dragPartly(const Moments& target) const {
    const Moments now = belief_.latents();
    const Moments aim = reach_ < 1 ? naturalSum(now, reach_, now, target).value_or(now) : target;
    if (belief_.isTilted()) return solveDrag(belief_, aim);
    Solution solution = made(dragTo(belief_, aim));
    // Indicators that stopped at their limits can hold the scale back.
    const Moments residual =
        solution.after.latents().in(Frame{aim.mean, squareRoot(aim.covariance)}.inverted());
    solution.lands = norm(residual.mean) + norm(residual.covariance - Matrix::identity()) <= 1e-5;
    return solution;
  }

  Curve revised(std::size_t i, const Forecast& forecast) const {
    const Curve& curve = parameters_.curves[i];
    const Curve turned{forecast.loadings.empty()
                           ? curve.slope
                           : slopeOf(forecast.loadings, belief_.scale(), parameters_.dimensions)};
    const continuous::Curve flat = continuous::revisedCurve(
        *z_.along(curve), parameters_.response(i).flat(), *z_.along(turned), norm(turned.slope),
        parameters_.answers(i), forecast);
    return Curve::along(turned.direction(), flat);
  }

  Change::Override towards(std::size_t i, const Curve& target) const {
    requireAllowed(parameters_, i, target);
    const Curve& now = parameters_.curves[i];
    return {i, reach_ < 1 ? now.plus(reach_, now, target) : target};
  }

  const Belief& belief_;
  const Parameters& parameters_;
  const Posterior& z_;
  double reach_;
};

}  // namespace

Solution planMove(const Belief& belief, const Move& move, double reach) {
  return std::visit(MovePlanner(belief, reach), move);
}

}  // namespace lavex::factors
