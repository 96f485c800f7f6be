#include "engine/families/continuous/opposite.h"

#include "engine/families/continuous/changes.h"
#include "engine/families/continuous/estimates.h"
#include "engine/families/continuous/scale.h"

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
      if (!isWithinLimits(now.parameters().response(i, target), now.limits())) return std::nullopt;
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
  return change.kind == Change::Kind::drag ? reversal.ofDrag() : reversal.ofCurves(change);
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

}  // namespace lavex::continuous
