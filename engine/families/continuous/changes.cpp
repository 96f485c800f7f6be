#include "engine/families/continuous/changes.h"

#include <cmath>

#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"

namespace lavex::continuous {
namespace {

std::optional<Change> withinScale(const Belief& belief, Change change) {
  if (belief.isTilted()) {
    const double excess = belief.after(change).scaleExcess();
    if (excess > 0 && excess > belief.scaleExcess()) return std::nullopt;
  } else if (!keepsScale(belief.parameters(), belief.parameters().after(change))) {
    return std::nullopt;
  }
  return change;
}

}  // namespace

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
  return withinScale(belief, composed(belief, Change::Kind::drag, drag, {}));
}

std::optional<Change> setCurves(const Belief& belief, const std::vector<Change::Override>& curves) {
  return withinScale(belief, composed(belief, Change::Kind::curves, {}, curves));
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
