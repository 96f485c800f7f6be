#include "engine/families/continuous/changes.h"

#include <cmath>

#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"

namespace lavex::continuous {

std::optional<Change> allowed(const Belief& belief, Change change) {
  if (belief.isTilted()) {
    const double excess = belief.after(change).scaleExcess();
    if (excess > 0 && excess > belief.scaleExcess()) return std::nullopt;
  } else if (!keepsScale(belief.parameters(), belief.parameters().after(change))) {
    return std::nullopt;
  }
  return change;
}

Change composed(const Belief& belief, Change::Kind kind, const Frame& drag,
                const std::vector<Change::Override>& curves) {
  const Parameters& parameters = belief.parameters();
  const Limits limits = belief.limits();
  const Frame dragged = parameters.frame.then(drag);
  const bool startsAfresh = !isUsable(dragged);
  Change change{kind, startsAfresh ? Frame{} : dragged};
  const auto set = [&](std::size_t i, const Response& response) {
    const Curve curve =
        isWithinLimits(response, limits) ? response.curve : stoppedAtLimits(response, limits);
    change.overrides.push_back({i, change.frame.toU(curve)});
  };
  for (const auto& [i, curve] : curves) set(i, parameters.response(i, curve));
  auto given = curves.begin();
  for (std::size_t i = 0; drag != Frame{} && i < parameters.size(); ++i) {
    if (given != curves.end() && given->indicator == i) {
      ++given;
    } else if (parameters.isOpen(i)) {
      const Response response = parameters.response(i, dragged.toZ((*parameters.curves)[i]));
      if (startsAfresh || !isWithinLimits(response, limits)) set(i, response);
    }
  }
  return change;
}

std::optional<Change> dragTo(const Belief& belief, Spread target) {
  const Frame y = belief.scale();
  const Posterior& z = belief.posterior();
  const Frame drag = dragOf(z, (target.mean - y.shift) / y.scale, target.sd / (y.scale * z.sd()));
  return allowed(belief, composed(belief, Change::Kind::drag, drag, {}));
}

std::optional<Change> setCurves(const Belief& belief, const std::vector<Change::Override>& curves) {
  return allowed(belief, composed(belief, Change::Kind::curves, {}, curves));
}

std::optional<Change> oppositeDrag(const Belief& now, const Belief& before, const Belief& after,
                                   double share) {
  if (!isDraggable(now.parameters())) return Change{.frame = now.parameters().frameKept()};
  const auto target = Natural(now.latent()).plus(-share, before.latent(), after.latent());
  const double unit = now.parameters().opening.sd * now.posterior().sd();
  if (!target || target->sd > unit * kScaleRatioMax * (1 + 1e-9)) return std::nullopt;
  return dragTo(now, *target);
}

std::optional<Curve> oppositeCurve(const Belief& now, const Belief& before, const Belief& after,
                                   std::size_t i, double share) {
  const Curve made = Curve{}.plus(1, before.parameters().inZ(i), after.parameters().inZ(i));
  const Curve target =
      now.parameters().inZ(i).plus(-share, {}, now.scale().toZ(before.scale().toU(made)));
  if (!isWithinLimits(now.parameters().response(i, target), now.limits())) return std::nullopt;
  return target;
}

bool stopsAtLimit(const Parameters& before, const Parameters& after, Limits limits) {
  constexpr double kJustBeyond = 1 + 1e-6;
  if (before.frame == after.frame || before.curves == after.curves) return false;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if ((*before.curves)[i] == (*after.curves)[i]) continue;
    const auto [slope, intercept, sharpness] = after.inZ(i);
    for (const Curve& beyond : {Curve{slope * kJustBeyond, intercept, sharpness},
                                Curve{slope, intercept * kJustBeyond, sharpness}}) {
      if (!isWithinLimits(after.response(i, beyond), limits)) return true;
    }
  }
  return false;
}

std::optional<Spread> Natural::plus(double factor, Spread from, Spread to) const {
  const Natural start(from);
  const Natural end(to);
  const double sum = precision + factor * (end.precision - start.precision);
  if (!(sum > 0)) return std::nullopt;
  return Spread{(weightedMean + factor * (end.weightedMean - start.weightedMean)) / sum,
                1 / std::sqrt(sum)};
}

}  // namespace lavex::continuous
