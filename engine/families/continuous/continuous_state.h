#pragma once

#include <memory>

#include "engine/families/continuous/bounds/envelope.h"
#include "engine/families/continuous/changes.h"
#include "engine/families/continuous/display.h"
#include "engine/families/continuous/latent_state.h"
#include "engine/families/continuous/moves.h"

namespace lavex::continuous {

// A market with one normal latent: item response theory for its yes/no questions, and factor
// analysis for its numbers and dates.
//
//   P(x) = integral of normalDensity(z) * prod_i P(x_i | z) dz
class ContinuousState final : public LatentState<Belief, Change> {
 public:
  explicit ContinuousState(Parameters parameters)
      : ContinuousState(Belief(std::move(parameters)), std::make_shared<EnvelopeCache>()) {}
  ContinuousState(Belief belief, std::shared_ptr<EnvelopeCache> envelopes)
      : LatentState(std::move(belief)), envelopes_(std::move(envelopes)) {}

  // Refuses a state of another family.
  static const ContinuousState& from(const State& state);
  // Shared with the market's other states, for bounds/ to use.
  EnvelopeCache& envelopes() const { return *envelopes_; }

  Family family() const override { return Family::continuous; }
  std::vector<double> prices(std::size_t indicator, Evidence evidence) const override;
  bool stoppedShort(const State& before) const override;
  Step stepTo(const State& target) const override;
  bool hasModelOf(const State& other) const override;
  double logProbability(std::span<const Category> outcome) const override;
  Mixture joint(const Roster& known) const override;

 private:
  Belief beliefOf(const State& earlier) const override {
    return from(earlier).belief().borrowingFrom(belief());
  }
  StatePtr with(Belief belief) const override {
    return std::make_shared<const ContinuousState>(std::move(belief), envelopes_);
  }
  StatePtr stepped(std::span<const Step> steps) const override;
  StatePtr extended(Roster roster, const Forecast& forecast) const override;
  StatePtr restated(RosterPtr roster, Overlay overlay) const override;
  std::vector<double> axisFor(const RosterPtr& roster) const override;

  std::shared_ptr<EnvelopeCache> envelopes_;
};

}  // namespace lavex::continuous
