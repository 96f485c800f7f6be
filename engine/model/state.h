#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/model/mixture.h"
#include "engine/model/move.h"
#include "engine/model/packed.h"
#include "engine/model/roster.h"
#include "engine/model/tilts.h"
#include "engine/model/view.h"

namespace lavex {

class State;
using StatePtr = std::shared_ptr<const State>;

// The first integer of a packed state, plus kFamilies if an Overlay follows the parameters.
enum class Family : std::uint8_t { continuous, scenarios, factors };
inline constexpr int kFamilies = 3;

// A change of the model's parameters at one liquidity, between two states with the same roster. It
// pays liquidity * (after->logProbability(x) - before->logProbability(x)).
struct Leg {
  StatePtr before;
  StatePtr after;
  double liquidity = 1;
};

// What a posterior's nodes must be fine enough for.
enum class Fineness : std::uint8_t { oneIndicator, allIndicators };

// A parameter move, worked out.
struct Plan {
  Step step;
  StatePtr after;
  // False if the display could not be brought to where it was asked, and went as far as it could.
  bool lands = true;
};

// A question closes, or is resolved, corrected, withdrawn (back to `closed`) or made final.
struct StatusChange {
  std::size_t indicator = 0;
  Status status = Status::closed;
  // As in Indicator.
  Category value = kLeftOut;
  std::optional<SettlementPrice> price;
  // The new Overlay::axis. Empty if it stays.
  std::vector<double> axis;
};

// A market's belief at one moment: an immutable value, safe to share among threads. It is a model
// P, which each family implements, and the tilts that shares have put on it (see tilts.h).
class State : public std::enable_shared_from_this<State> {
 public:
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  virtual ~State() = default;

  virtual Family family() const = 0;
  const Roster& roster() const { return *roster_; }
  const RosterPtr& sharedRoster() const { return roster_; }
  std::size_t size() const { return roster_->size(); }
  const Overlay& overlay() const { return overlay_; }
  const Tilts& tilts() const { return overlay_.tilts; }

  // Display and analysis, all of Q / Z.

  virtual View view(Detail detail) const = 0;
  virtual SignalToNoise signalToNoise() const = 0;
  // The mixture given the evidence, cut down to `given`: its weights sum to that condition's
  // probability. Every indicator has rows, but resolved ones are already in the weights.
  virtual Mixture posterior(const Condition& given, Fineness fineness) const = 0;
  // The probability of each answer to a question that has none in the evidence.
  virtual std::vector<double> prices(std::size_t indicator,
                                     Evidence evidence = Evidence::all) const = 0;
  // Z = the sum of Q(x) over the outcomes x that agree with the evidence.
  double logZ(Evidence evidence = Evidence::all) const;

  // Changes.

  // Makes a parameter move, or the part `reach` of it along a straight line in natural parameters.
  // Refuses a move that is not allowed, naming the field within the move.
  Plan plan(const Move& move, double reach) const;
  // Cheap enough to replay history with: it does no integration.
  StatePtr apply(const Step& step) const { return applyAll({&step, 1}); }
  StatePtr applyAll(std::span<const Step> steps) const;
  // This state with one more open indicator. It integrates, so store the result: a replay on
  // another CPU could differ in the last bit.
  StatePtr withIndicator(const IndicatorTerms& terms) const;
  // Fills in the axis that keeps the displayed scale still. It may integrate, so store the result.
  StatusChange withScaleHeld(StatusChange change) const;
  // Replays exactly. A final indicator can only gain its price.
  StatePtr apply(const StatusChange& change) const;
  // Both of those. Without a real answer, give the price at which the question is settled.
  StatePtr withStatus(std::size_t indicator, Status status, Category value = kLeftOut) const;
  StatePtr withStatus(std::size_t indicator, Status status, SettlementPrice price) const;
  StatePtr withOverlay(Overlay overlay) const { return restated(roster_, std::move(overlay)); }

  // The model P alone. Nothing below depends on the overlay, but for logScore() and pack().

  StatePtr model() const;
  // `share` times the opposite of the earlier `step` from `before`, made from here, in natural
  // parameters. Both states are models. It skips closed indicators, and is this state itself if
  // that leaves nothing to do. Null if it would pass a limit.
  virtual StatePtr opposed(const State& before, const Step& step, double share) const = 0;
  // Whether the one move that led here from `before` left an indicator stopped at a limit.
  virtual bool stoppedShort(const State& /*before*/) const { return false; }
  // The step that leads exactly to the parameters of `target`, a state of this market with the same
  // roster.
  virtual Step stepTo(const State& target) const = 0;
  // Whether `other`, a state of this market, has the same roster and parameters.
  virtual bool hasModelOf(const State& other) const;
  // A model of the closed questions alone, in which the open ones tell nothing. Null where no move
  // can change the closed questions' probability.
  virtual StatePtr closedPart() const { return nullptr; }

  // log P(x). Indicators added after this state are ignored.
  virtual double logProbability(std::span<const Category> outcome) const = 0;
  // log Q(x) - log Z. A trade's whole payoff is the liquidity times the change in this, less any
  // surcharge.
  double logScore(std::span<const Category> outcome) const;
  // A mixture that gives P for every outcome that agrees with the determined indicators of `known`,
  // a roster of this market from now or later. Those are in the weights and have no rows (zero
  // categories), as have indicators that this state does not hold yet.
  virtual Mixture joint(const Roster& known) const = 0;

  // The whole state, roster included. unpackState() restores it exactly.
  Packed pack() const;

 protected:
  State(RosterPtr roster, Overlay overlay)
      : roster_(std::move(roster)), overlay_(std::move(overlay)) {}

  // The open indicators that `move` names are known to be open.
  virtual Plan planned(const Move& move, double reach) const = 0;
  // After some of the family's own steps. It may skip the states between them.
  virtual StatePtr stepped(std::span<const Step> steps) const = 0;
  // `roster` is this one's, with one indicator more at the end, which lacks its cut points and
  // form.
  virtual StatePtr extended(Roster roster, const Forecast& forecast) const = 0;
  // The same parameters. `roster` is this one's, or that with other statuses.
  virtual StatePtr restated(RosterPtr roster, Overlay overlay) const = 0;
  // The axis under which the scale would stay as it is once the roster is `roster`. Empty if that
  // is the present one.
  virtual std::vector<double> axisFor(const RosterPtr& /*roster*/) const { return {}; }
  // log Z, less Tilts::logConstant().
  virtual double logIntegral(Evidence evidence) const = 0;
  virtual void packParameters(Packed& packed) const = 0;

 private:
  RosterPtr rosterAfter(const StatusChange& change) const;

  RosterPtr roster_;
  Overlay overlay_;
};

// Refuses a move on an indicator that does not exist or is closed.
void requireOpen(const Roster& roster, std::size_t indicator);

}  // namespace lavex
