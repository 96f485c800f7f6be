#include "engine/continuous/changes.h"

#include <algorithm>
#include <cmath>

#include "engine/continuous/estimates.h"
#include "engine/continuous/scale.h"
#include "engine/model/limits.h"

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

// The drag that gives the posterior of z this mean and this multiple of its sd.
Frame dragOf(const Posterior& z, double mean, double stretch) {
  return {mean - stretch * z.mean(), stretch};
}

std::optional<Change> newsOrPrice(const Belief& belief, std::size_t indicator, const Frame& drag,
                                  const Curve& dragged, const Curve& alone) {
  const Parameters& parameters = belief.parameters();
  std::optional<Change> change;
  if (isDraggable(parameters)) {
    change = compose(parameters, Change::Kind::news, drag, {{indicator, dragged}});
  }
  return change ? change : compose(parameters, Change::Kind::news, {}, {{indicator, alone}});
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

// Keeps E[y | YES], E[y | NO] and the variance within them.
std::optional<Change> newsOf(const Belief& belief, std::size_t indicator, double price) {
  const Posterior& z = belief.posterior();
  const auto [curve, categories, link] = belief.parameters().responseIn(indicator);
  const double now = z.price(link, curve.line());
  const double gap = z.gap(link, curve.line());
  const double extraVariance = gap * gap * (price * (1 - price) - now * (1 - now));
  const double stretch = std::sqrt(1 + extraVariance / (z.sd() * z.sd()));
  const Line line = z.lineFor(link, price, gap / stretch);
  return newsOrPrice(belief, indicator, dragOf(z, z.mean() + gap * (price - now), stretch),
                     {line.slope, line.intercept},
                     {curve.slope, z.interceptFor(link, curve.slope, price)});
}

// Keeps the regression of y on the value, and the variance around it.
std::optional<Change> newsOf(const Belief& belief, std::size_t indicator, Location location) {
  const Posterior& z = belief.posterior();
  const Curve curve = belief.parameters().inZ(indicator);
  const Location now = locationUnder(z, curve);
  const double correlation = loadingOf(Link::probit, curve.slope * z.sd());
  const double explained = correlation * location.spread / now.spread;
  const double stretch = std::sqrt(1 - correlation * correlation + explained * explained);
  const double shift = correlation * z.sd() * (location.median - now.median) / now.spread;
  const double steepest = slopeOf(Link::probit, kLoadingMax);
  const double slope = std::clamp(curve.slope * location.spread / now.spread, -steepest, steepest);
  return newsOrPrice(belief, indicator, dragOf(z, z.mean() + shift, stretch),
                     curveFor(z, slope, location), curveFor(z, curve.slope, location));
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
