#pragma once

#include <memory>

#include "engine/continuous/belief.h"
#include "engine/continuous/envelope.h"
#include "engine/model/state.h"

namespace lavex::continuous {

// A market with one normal latent: item response theory for its yes/no questions, and factor
// analysis for its numbers and dates.
class ContinuousState final : public State {
 public:
  explicit ContinuousState(Parameters parameters);
  ContinuousState(Belief belief, std::shared_ptr<EnvelopeCache> envelopes);

  // Refuses a state of another family.
  static const ContinuousState& from(const State& state);
  const Parameters& parameters() const { return belief_.parameters(); }

  Family family() const override { return Family::continuous; }
  View view(Detail detail) const override;
  SignalToNoise signalToNoise() const override;
  Mixture posterior(const Condition& given, Fineness fineness) const override;

  Step plan(const Move& move, double reach) const override;
  StatePtr apply(const Step& step) const override;
  StatePtr applyAll(std::span<const Step> steps) const override;
  StatePtr opposed(const State& before, const Step& step, double share) const override;
  bool stoppedShort(const State& before) const override;
  Step stepTo(const State& target) const override;

  double logProbability(std::span<const Category> outcome) const override;
  Mixture joint(const Roster& known, bool closedOnly) const override;
  double lossBound(std::span<const Leg> legs, const Roster& known) const override;
  double pairLossBound(std::span<const Leg> pair, const Roster& known,
                       BoundEffort effort) const override;
  double summedLossBound(std::span<const Leg> legs, const Roster& known,
                         double share) const override;
  double surpriseBound(std::size_t firstScored) const override;

  bool equals(const State& other) const override;

 private:
  StatePtr extended(RosterPtr roster, const Forecast& forecast) const override;
  StatePtr restated(RosterPtr roster) const override;
  void packParameters(Packed& packed) const override;

  std::shared_ptr<const ContinuousState> after(const Change& change) const;

  Belief belief_;
  std::shared_ptr<EnvelopeCache> envelopes_;
};

}  // namespace lavex::continuous
