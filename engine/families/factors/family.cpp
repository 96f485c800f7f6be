#include "engine/families/factors/family.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/families/factors/bounds/stakes.h"
#include "engine/families/factors/changes.h"
#include "engine/families/factors/display.h"
#include "engine/families/factors/moves.h"
#include "engine/families/factors/opening.h"
#include "engine/families/factors/side.h"

namespace lavex::factors {
namespace {

class FactorState final : public State {
 public:
  FactorState(Belief belief, std::shared_ptr<FlowNetworkCache> networks)
      : State(belief.parameters().roster, belief.overlay()),
        belief_(std::move(belief)),
        networks_(std::move(networks)) {}

  static StatePtr of(Parameters parameters) {
    return std::make_shared<const FactorState>(Belief(std::move(parameters)),
                                               std::make_shared<FlowNetworkCache>());
  }

  Family family() const override { return Family::factors; }
  View view(Detail detail) const override { return viewOf(belief_, detail); }
  SignalToNoise signalToNoise() const override { return signalToNoiseOf(belief_); }
  Mixture posterior(const Condition& given, Fineness fineness) const override {
    return posteriorMixture(belief_, given, fineness);
  }

  std::vector<double> prices(std::size_t indicator, Evidence evidence) const override {
    return continuous::pricesUnder(*belief_.marginal(indicator, evidence),
                                   belief_.question(indicator));
  }

  StatePtr opposed(const State& before, const Step& step, double share) const override {
    const Belief& then = beliefOf(before);
    const Change made = then.parameters().unpackChange(step);
    if (made.kind != Change::Kind::news) return withOpposite(then, made, share);
    const Change drag = made.withoutNews();
    const StatePtr halfway =
        withOpposite(then.after(drag), {.overrides = {made.overrides[0]}}, share);
    if (!halfway) return nullptr;
    return static_cast<const FactorState&>(*halfway).withOpposite(then, drag, share);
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

  Mixture joint(const Roster& known) const override {
    std::optional<Mixture> mixture = Side(parameters(), known).mixture(kPayoffAccuracy);
    if (!mixture) refuseFor(Obstacle::load, parameters().dimensions);
    return std::move(*mixture);
  }

  double lossBound(std::span<const Leg> legs, const Roster& known) const override {
    const auto at = [this](const StatePtr& state) { return &beliefOf(*state).parameters(); };
    const Leg& bet = legs.front();
    const Leg& last = legs.back();
    if (legs.size() == 1)
      return bet.liquidity * boundLoss(*at(bet.before), *at(bet.after), known, *networks_);
    if (legs.size() > 2 || bet.liquidity != last.liquidity)
      return std::numeric_limits<double>::infinity();
    return bet.liquidity *
           boundRoundTrip({at(bet.before), at(bet.after), at(last.before), at(last.after)}, known);
  }

  double surpriseBound(std::size_t firstScored, bool closedOnly) const override {
    const double surprise = boundSurprise(parameters(), firstScored, closedOnly);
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

  StatePtr with(Belief belief) const {
    return std::make_shared<const FactorState>(std::move(belief), networks_);
  }

  StatePtr withOpposite(const Belief& before, const Change& made, double share) const {
    const std::optional<Change> change = planOpposite(belief_, before, made, share);
    if (!change) return nullptr;
    if (change->overrides.empty() && change->frame == Frame{}) return shared_from_this();
    return with(belief_.after(*change));
  }

  Plan planned(const Move& move, double reach) const override {
    Landing landing = planMove(belief_, move, reach);
    return {parameters().packChange(landing.change), with(std::move(landing.after)), landing.lands};
  }

  StatePtr stepped(std::span<const Step> steps) const override {
    Belief next = belief_;
    for (const Step& step : steps) next = next.after(parameters().unpackChange(step));
    next.parameters().requirePlausible();
    return with(std::move(next));
  }

  StatePtr extended(RosterPtr roster, const Forecast& forecast) const override {
    Belief longer =
        belief_.restated(extendedParameters(belief_, std::move(roster), forecast), overlay());
    // The new question can take the say of a closed one.
    if (std::vector<double> axis = belief_.axisFor(longer.medianScale().frame); !axis.empty()) {
      longer =
          longer.restated(longer.parameters(),
                          {tilts(), std::make_shared<const std::vector<double>>(std::move(axis))});
    }
    return std::make_shared<const FactorState>(std::move(longer),
                                               std::make_shared<FlowNetworkCache>());
  }

  StatePtr restated(RosterPtr roster, Overlay overlay) const override {
    Parameters next = parameters();
    next.roster = std::move(roster);
    const bool keepsRoster = next.roster == sharedRoster();
    return std::make_shared<const FactorState>(
        belief_.restated(std::move(next), std::move(overlay)),
        keepsRoster ? networks_ : std::make_shared<FlowNetworkCache>());
  }

  std::vector<double> axisFor(const RosterPtr& roster) const override {
    Parameters next = belief_.effective();
    next.roster = roster;
    return belief_.axisFor(scaleOf(next).frame);
  }

  double logIntegral(Evidence evidence) const override {
    return belief_.posterior(evidence).logIntegral();
  }

  void packParameters(Packed& packed) const override { parameters().pack(packed); }

  Belief belief_;
  std::shared_ptr<FlowNetworkCache> networks_;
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
