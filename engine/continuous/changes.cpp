#include "engine/continuous/changes.h"

#include <algorithm>
#include <cmath>

#include "engine/continuous/estimates.h"
#include "engine/continuous/scale.h"

namespace lavex::continuous {
namespace {

// Makes the old z equal to `drag.shift + drag.scale * z`, then sets `curves`, which are in z.
std::optional<Change> compose(const Parameters& parameters, Change::Kind kind, const Frame& drag,
                              const std::vector<Change::Override>& curves) {
  const Frame dragged = parameters.frame.then(drag);
  const bool startsAfresh = !isUsable(dragged);
  Change change{kind, startsAfresh ? Frame{} : dragged};
  const auto set = [&](std::size_t i, const Response& response) {
    const Curve curve = isWithinLimits(response) ? response.curve : stoppedAtLimits(response);
    change.overrides.push_back({i, change.frame.toU(curve)});
  };
  for (const auto& [i, curve] : curves) set(i, parameters.response(i, curve));
  // A drag comes with one curve at most.
  for (std::size_t i = 0; drag != Frame{} && i < parameters.size(); ++i) {
    if (!parameters.isOpen(i) || (!curves.empty() && curves[0].indicator == i)) continue;
    const Response response = parameters.response(i, dragged.toZ((*parameters.curves)[i]));
    if (startsAfresh || !isWithinLimits(response)) set(i, response);
  }
  if (!keepsScale(parameters, parameters.after(change))) return std::nullopt;
  return change;
}

}  // namespace

std::optional<Change> dragTo(const Belief& belief, Spread target) {
  const Frame y = belief.scale();
  const Posterior& z = belief.posterior();
  return compose(belief.parameters(), Change::Kind::drag,
                 dragOf(z, (target.mean - y.shift) / y.scale, target.sd / (y.scale * z.sd())), {});
}

std::optional<Change> setCurves(const Belief& belief, const std::vector<Change::Override>& curves) {
  return compose(belief.parameters(), Change::Kind::curves, {}, curves);
}

std::optional<Change> newsOf(const Belief& belief, std::size_t indicator, const Level& level) {
  const Parameters& parameters = belief.parameters();
  const Posterior& z = belief.posterior();
  const Response response = parameters.responseIn(indicator);
  if (isDraggable(parameters)) {
    const News news = newsUnder(z, response, level);
    auto change = compose(parameters, Change::Kind::news, news.drag, {{indicator, news.dragged}});
    if (change) return change;
  }
  return compose(parameters, Change::Kind::news, {}, {{indicator, curveAt(z, response, level)}});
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
