#pragma once

#include <memory>

#include "engine/families/continuous/belief.h"
#include "engine/families/continuous/envelope.h"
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
  std::vector<double> prices(std::size_t indicator, Evidence evidence) const override;

  StatePtr opposed(const State& before, const Step& step, double share) const override;
  bool stoppedShort(const State& before) const override;
  Step stepTo(const State& target) const override;

  double logProbability(std::span<const Category> outcome) const override;
  Mixture joint(const Roster& known) const override;
  double lossBound(std::span<const Leg> legs, const Roster& known) const override;
  double pairLossBound(std::span<const Leg> pair, const Roster& known,
                       BoundEffort effort) const override;
  double summedLossBound(std::span<const Leg> legs, const Roster& known,
                         double share) const override;
  double surpriseBound(std::size_t firstScored, bool closedOnly) const override;

  bool hasModelOf(const State& other) const override;

 private:
  Plan planned(const Move& move, double reach) const override;
  StatePtr stepped(std::span<const Step> steps) const override;
  StatePtr extended(RosterPtr roster, const Forecast& forecast) const override;
  StatePtr restated(RosterPtr roster, Overlay overlay) const override;
  std::vector<double> axisFor(const RosterPtr& roster) const override;
  double logIntegral(Evidence evidence) const override { return belief_.logIntegral(evidence); }
  void packParameters(Packed& packed) const override;

  std::shared_ptr<const ContinuousState> after(const Change& change) const;
  StatePtr withOpposite(const Belief& before, const Change& made, double share) const;

  Belief belief_;
  std::shared_ptr<EnvelopeCache> envelopes_;
};

}  // namespace lavex::continuous
