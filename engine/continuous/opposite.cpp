#include "engine/continuous/opposite.h"

#include <cmath>

#include "engine/continuous/changes.h"
#include "engine/continuous/estimates.h"
#include "engine/continuous/scale.h"
#include "engine/model/limits.h"
#include "engine/numeric/normal.h"

namespace lavex::continuous {
namespace {

struct Reversal {
  const Belief& now;
  const Belief& before;
  const Belief& after;
  double share;

  Change nothing() const { return {Change::Kind::curves, now.parameters().frame}; }

  std::optional<Change> ofDrag() const {
    if (!isDraggable(now.parameters())) return nothing();
    const auto target = Natural(now.latent()).plus(-share, before.latent(), after.latent());
    const double unit = now.parameters().opening.sd * now.posterior().sd();
    if (!target || target->sd > unit * kScaleRatioMax * (1 + 1e-9)) return std::nullopt;
    return dragTo(now, *target);
  }

  std::optional<Change> ofNews(std::size_t i) const {
    if (!now.parameters().isOpen(i)) return nothing();
    if (now.parameters().answers(i).isYesNo()) {
      const auto odds = [i](const Belief& belief) {
        return priceLogOdds(belief.posterior(), belief.parameters().responseIn(i));
      };
      const double target = odds(now) - share * (odds(after) - odds(before));
      const double limit = std::max(logOdds(kProbabilityMax), std::abs(odds(now)));
      if (std::abs(target) > limit + 1e-6) return std::nullopt;
      return newsOf(now, i, logistic(target));
    }
    const auto spread = [i](const Belief& belief) {
      const Location location = locationUnder(belief.posterior(), belief.parameters().inZ(i));
      return Spread{location.median, location.spread};
    };
    const auto target = Natural(spread(now)).plus(-share, spread(before), spread(after));
    if (!target || target->sd < kSpreadMin || target->sd > kSpreadMax) return std::nullopt;
    return newsOf(now, i, Location{target->mean, target->sd});
  }

  // Slopes and intercepts are taken on the displayed axis, where others' drags leave them alone.
  std::optional<Change> ofCurves(const Change& change) const {
    const Frame then = before.scale();
    std::vector<Change::Override> curves;
    for (const auto& [i, ignored] : change.overrides) {
      if (!now.parameters().isOpen(i)) continue;
      const Curve from = before.parameters().inZ(i);
      const Curve to = after.parameters().inZ(i);
      const Curve moved = now.scale().toZ(then.toU(
          {to.slope - from.slope, to.intercept - from.intercept, to.sharpness - from.sharpness}));
      const Curve current = now.parameters().inZ(i);
      const Curve target{current.slope - share * moved.slope,
                         current.intercept - share * moved.intercept,
                         current.sharpness - share * moved.sharpness};
      if (!isWithinLimits(now.parameters().response(i, target))) return std::nullopt;
      curves.push_back({i, target});
    }
    return setCurves(now, curves);
  }
};

}  // namespace

std::optional<Change> planOpposite(const Belief& now, const Belief& before, const Change& change,
                                   double share) {
  const Belief after = before.after(change);
  const Reversal reversal{now, before, after, share};
  if (change.kind == Change::Kind::drag) return reversal.ofDrag();
  if (change.kind == Change::Kind::news) return reversal.ofNews(change.overrides[0].indicator);
  return reversal.ofCurves(change);
}

}  // namespace lavex::continuous
