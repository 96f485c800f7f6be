#include "engine/factors/family.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/factors/bounds/stakes.h"
#include "engine/factors/changes.h"
#include "engine/factors/display.h"
#include "engine/factors/moves.h"
#include "engine/factors/opening.h"
#include "engine/factors/side.h"

namespace lavex::factors {
namespace {

class FactorState final : public State {
 public:
  FactorState(Belief belief, std::shared_ptr<CatchmentCache> catchments)
      : State(belief.parameters().roster),
        belief_(std::move(belief)),
        catchments_(std::move(catchments)) {}

  static StatePtr of(Parameters parameters) {
    return std::make_shared<const FactorState>(Belief(std::move(parameters)),
                                               std::make_shared<CatchmentCache>());
  }

  Family family() const override { return Family::factors; }
  View view(Detail detail) const override { return viewOf(belief_, detail); }
  SignalToNoise signalToNoise() const override { return signalToNoiseOf(belief_); }
  Mixture posterior(const Condition& given, Fineness fineness) const override {
    return posteriorMixture(belief_, given, fineness);
  }

  Step plan(const Move& move, double reach) const override {
    requireOpen(move);
    return parameters().packChange(planMove(belief_, move, reach));
  }

  StatePtr apply(const Step& step) const override {
    Belief next = belief_.after(parameters().unpackChange(step));
    next.parameters().requirePlausible();
    return std::make_shared<const FactorState>(std::move(next), catchments_);
  }

  StatePtr opposed(const State& before, const Step& step, double share) const override {
    const Belief& then = beliefOf(before);
    const std::optional<Change> change =
        planOpposite(belief_, then, then.parameters().unpackChange(step), share);
    if (!change) return nullptr;
    if (change->overrides.empty() && change->frame == Frame{}) return shared_from_this();
    return std::make_shared<const FactorState>(belief_.after(*change), catchments_);
  }

  Step stepTo(const State& target) const override {
    const std::vector<Curve>& curves = beliefOf(target).parameters().curves;
    Change change;
    for (std::size_t i = 0; i < size(); ++i) {
      if (curves[i] != parameters().curves[i]) change.overrides.push_back({i, curves[i]});
    }
    return parameters().packChange(change);
  }

  double logProbability(std::span<const Category> outcome) const override {
    Integrand integrand(parameters().dimensions);
    for (std::size_t i = 0; i < std::min(size(), outcome.size()); ++i)
      integrand.observe(parameters().response(i), outcome[i]);
    if (integrand.isPrior()) return 0;
    const Lattice lattice(integrand.dimensions(), integrand.curvature(), kPayoffAccuracy.spacing);
    return regionOf(integrand, lattice, kPayoffAccuracy.drop).logIntegral;
  }

  Mixture joint(const Roster& known, bool closedOnly) const override {
    Side side(parameters(), known);
    for (std::size_t i = 0; i < size() && closedOnly; ++i) side.counts[i] = !roster()[i].isOpen();
    std::optional<Mixture> mixture = side.mixture(kPayoffAccuracy);
    if (!mixture) refuseFor(Obstacle::load, parameters().dimensions);
    return std::move(*mixture);
  }

  double lossBound(std::span<const Leg> legs, const Roster& known) const override {
    const auto at = [this](const StatePtr& state) { return &beliefOf(*state).parameters(); };
    const Leg& bet = legs.front();
    const Leg& last = legs.back();
    if (legs.size() == 1)
      return bet.liquidity * boundLoss(*at(bet.before), *at(bet.after), known, *catchments_);
    if (legs.size() > 2 || bet.liquidity != last.liquidity)
      return std::numeric_limits<double>::infinity();
    return bet.liquidity *
           boundRoundTrip({at(bet.before), at(bet.after), at(last.before), at(last.after)}, known);
  }

  double surpriseBound(std::size_t firstScored) const override {
    const double surprise = boundSurprise(parameters(), firstScored);
    if (std::isinf(surprise)) refuseFor(Obstacle::load, parameters().dimensions);
    return surprise;
  }

 private:
  // Only a damaged record can hold a state of another market.
  const Belief& beliefOf(const State& state) const {
    if (state.family() != Family::factors) PackedReader::refuse();
    const Belief& belief = static_cast<const FactorState&>(state).belief_;
    if (belief.parameters().dimensions != parameters().dimensions) PackedReader::refuse();
    return belief;
  }

  const Parameters& parameters() const { return belief_.parameters(); }

  StatePtr extended(RosterPtr roster, const Forecast& forecast) const override {
    return of(extendedParameters(belief_, std::move(roster), forecast));
  }

  StatePtr restated(RosterPtr roster) const override {
    Parameters next = parameters();
    next.roster = std::move(roster);
    return of(std::move(next));
  }

  void packParameters(Packed& packed) const override { parameters().pack(packed); }

  Belief belief_;
  std::shared_ptr<CatchmentCache> catchments_;
};

}  // namespace
}  // namespace lavex::factors

namespace lavex {

StatePtr openFactors(const FactorTerms& latent, std::span<const IndicatorTerms> indicators,
                     RosterPtr roster) {
  return factors::FactorState::of(
      factors::openingParameters(latent, std::move(roster), indicators));
}

StatePtr unpackFactors(RosterPtr roster, PackedReader& reader) {
  return factors::FactorState::of(factors::Parameters::unpack(std::move(roster), reader));
}

}  // namespace lavex
