#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "engine/model/state.h"

namespace lavex::continuous {

// What is the same in the states of one latent and of several. The functions that it calls on a
// `Belief` are those of that one's own family.
template <typename Belief, typename Change>
class LatentState : public State {
 public:
  const auto& parameters() const { return belief_.parameters(); }

  View view(Detail detail) const final { return viewOf(belief_, detail); }
  SignalToNoise signalToNoise() const final { return signalToNoiseOf(belief_); }
  Mixture posterior(const Condition& given, Fineness fineness) const final {
    return posteriorMixture(belief_, given, fineness);
  }

  StatePtr opposed(const State& before, const Step& step, double share) const final {
    const Belief then = beliefOf(before);
    const Change made = then.parameters().unpackChange(step);
    if (made.kind != Change::Kind::news) return reversed(then, made, share);
    const Change drag = made.withoutNews();
    const Belief dragged = then.after(drag);
    const StatePtr halfway = reversed(
        dragged, {Change::Kind::curves, dragged.parameters().frameKept(), {made.overrides[0]}},
        share);
    if (!halfway) return nullptr;
    return static_cast<const LatentState&>(*halfway).reversed(then, drag, share);
  }

 protected:
  explicit LatentState(Belief belief)
      : State(belief.parameters().roster, belief.overlay()), belief_(std::move(belief)) {}

  const Belief& belief() const { return belief_; }
  // That of an earlier state of this market. Refuses one of another family.
  virtual Belief beliefOf(const State& earlier) const = 0;
  // A state with the same roster, which shares this one's caches.
  virtual StatePtr with(Belief belief) const = 0;

  // `longer` has one more indicator, which can take a closed one's vote on the scale. This gives it
  // the axis that keeps the scale still.
  Belief keepingScale(const Belief& longer) const {
    std::vector<double> axis = belief_.axisFor(longer.medianFrame());
    if (axis.empty()) return longer;
    return longer.restated(longer.parameters(),
                           {tilts(), std::make_shared<const std::vector<double>>(std::move(axis))});
  }

 private:
  Plan planned(const Move& move, double reach) const final {
    auto solution = planMove(belief_, move, reach);
    return {parameters().packChange(solution.change), with(std::move(solution.after)),
            solution.lands};
  }
  double logIntegral(Evidence evidence) const final { return belief_.logIntegral(evidence); }
  void packParameters(Packed& packed) const final { parameters().pack(packed); }

  // `share` times the opposite of what `made` did to `before`. Nothing where that passes a limit.
  std::optional<Change> oppositeOf(const Belief& before, const Change& made, double share) const {
    const Belief after = before.after(made);
    if (made.kind == Change::Kind::drag) return oppositeDrag(belief_, before, after, share);
    std::vector<typename Change::Override> curves;
    for (const auto& [i, ignored] : made.overrides) {
      if (!parameters().isOpen(i)) continue;
      const auto curve = oppositeCurve(belief_, before, after, i, share);
      if (!curve) return std::nullopt;
      curves.push_back({i, *curve});
    }
    return allowed(belief_, composed(belief_, Change::Kind::curves, {}, curves));
  }

  StatePtr reversed(const Belief& before, const Change& made, double share) const {
    const std::optional<Change> change = oppositeOf(before, made, share);
    if (!change) return nullptr;
    const bool isVoid = change->overrides.empty() && change->frame == parameters().frameKept();
    return isVoid ? shared_from_this() : with(belief_.after(*change));
  }

  Belief belief_;
};

}  // namespace lavex::continuous
