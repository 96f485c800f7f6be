#include "engine/families/continuous/estimates.h"
#include "engine/families/factors/changes.h"
#include "engine/families/factors/moves.h"

namespace lavex::factors {
namespace {

struct Undoing {
  const Belief& now;
  const Belief& before;
  const Belief& after;
  double share;

  std::optional<Change> ofDrag() const {
    const Moments from = before.latents();
    const Moments to = after.latents();
    for (std::size_t f = 0; f < now.parameters().dimensions; ++f) {
      const bool moved =
          std::abs(to.mean[f] - from.mean[f]) + norm(to.covariance[f] - from.covariance[f]) > 1e-9;
      if (moved && !isDraggable(now.parameters(), f)) return Change{};
    }
    const std::optional<Moments> target = naturalSum(now.latents(), -share, from, to);
    return target ? std::optional(dragTo(now, *target)) : std::nullopt;
  }

  // Slopes and intercepts are taken on the displayed axes, where others' drags leave them alone.
  std::optional<Change> ofCurves(const Change& change) const {
    const Frame toShown = before.scale().inverted();
    std::vector<Change::Override> curves;
    for (const auto& [i, made] : change.overrides) {
      if (!now.parameters().isOpen(i)) continue;
      const Curve moved =
          now.scale().toZ(toShown.toZ(Curve{}.plus(1, before.parameters().curves[i], made)));
      const Curve target = now.parameters().curves[i].plus(-share, {}, moved);
      if (!continuous::isWithinLimits({target.flat(), now.parameters().answers(i).categories()},
                                      now.limits()))
        return std::nullopt;
      curves.push_back({i, target});
    }
    return setCurves(now, curves);
  }
};

}  // namespace

std::optional<Change> planOpposite(const Belief& now, const Belief& before, const Change& change,
                                   double share) {
  const Belief after = before.after(change);
  const Undoing undoing{now, before, after, share};
  const std::optional<Change> opposite =
      change.kind == Change::Kind::drag ? undoing.ofDrag() : undoing.ofCurves(change);
  return opposite && obstacleTo(now, now.after(*opposite)) == Obstacle::none ? opposite
                                                                             : std::nullopt;
}

}  // namespace lavex::factors
