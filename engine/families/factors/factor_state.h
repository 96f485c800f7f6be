#pragma once

#include <memory>

#include "engine/families/continuous/latent_state.h"
#include "engine/families/factors/bounds/flow.h"
#include "engine/families/factors/changes.h"
#include "engine/families/factors/display.h"
#include "engine/families/factors/moves.h"

namespace lavex::factors {

// A market with two or three correlated normal latents: multidimensional item response theory, with
// the P(x) of one latent over a vector z. docs/creators/factors.md has its rules.
class FactorState final : public continuous::LatentState<Belief, Change> {
 public:
  explicit FactorState(Belief belief, std::shared_ptr<FlowNetworkCache> networks =
                                          std::make_shared<FlowNetworkCache>())
      : LatentState(std::move(belief)), networks_(std::move(networks)) {}

  // Both refuse a state of another family, and the second one with other latents than this.
  static const FactorState& from(const State& state);
  const FactorState& sibling(const State& state) const;
  // Shared with the market's other states, for bounds/ to use.
  FlowNetworkCache& networks() const { return *networks_; }

  Family family() const override { return Family::factors; }
  std::vector<double> prices(std::size_t indicator, Evidence evidence) const override;
  Step stepTo(const State& target) const override;
  double logProbability(std::span<const Category> outcome) const override;
  Mixture joint(const Roster& known) const override;

 private:
  Belief beliefOf(const State& earlier) const override { return sibling(earlier).belief(); }
  StatePtr with(Belief belief) const override {
    return std::make_shared<const FactorState>(std::move(belief), networks_);
  }
  StatePtr stepped(std::span<const Step> steps) const override;
  StatePtr extended(Roster roster, const Forecast& forecast) const override;
  StatePtr restated(RosterPtr roster, Overlay overlay) const override;
  std::vector<double> axisFor(const RosterPtr& roster) const override;

  std::shared_ptr<FlowNetworkCache> networks_;
};

}  // namespace lavex::factors
