#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/model/mixture.h"
#include "engine/model/move.h"
#include "engine/model/packed.h"
#include "engine/model/roster.h"
#include "engine/model/view.h"

namespace lavex {

class State;
using StatePtr = std::shared_ptr<const State>;

// Stored as the first integer of a packed state.
enum class Family : std::uint8_t { continuous, scenarios, factors };

// A stretch of trading at one liquidity, between two states with the same roster. It pays
// liquidity * (after->logScore(x) - before->logScore(x)).
struct Leg {
  StatePtr before;
  StatePtr after;
  double liquidity = 1;
};

// How hard to work on a bound.
struct BoundEffort {
  // The share of the most work that one bound may take. At 0 it is the first bound found.
  double share = 1;
  // A bound in credits that is not worth lowering further.
  double enough = 0;
};

// What a posterior's nodes must be fine enough for.
enum class Fineness : std::uint8_t { oneIndicator, allIndicators };

// A market's joint distribution at one moment: an immutable value, safe to share among threads.
// Each model family implements this, and nothing outside a family looks further in.
class State : public std::enable_shared_from_this<State> {
 public:
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  virtual ~State() = default;

  virtual Family family() const = 0;
  const Roster& roster() const { return *roster_; }
  const RosterPtr& sharedRoster() const { return roster_; }
  std::size_t size() const { return roster_->size(); }

  // Display and analysis.

  virtual View view(Detail detail) const = 0;
  virtual SignalToNoise signalToNoise() const = 0;
  // The mixture given the evidence, cut down to `given`: its weights sum to that condition's
  // probability. Every indicator has rows, but resolved ones are already in the weights.
  virtual Mixture posterior(const Condition& given, Fineness fineness) const = 0;

  // Changes.

  // The step that makes `move`, or the part `reach` of it along a straight line in natural
  // parameters. Refuses a move that is not allowed, naming the field within the move.
  virtual Step plan(const Move& move, double reach) const = 0;
  // Cheap enough to replay history with: it does no integration.
  virtual StatePtr apply(const Step& step) const = 0;
  // The same as applying each in turn. A family may skip the states between them.
  virtual StatePtr applyAll(std::span<const Step> steps) const;
  // `share` times the opposite of the earlier `step` from `before`, made from here, in natural
  // parameters. It skips closed indicators, and is this state itself if that leaves nothing to
  // do. Null if it would pass a limit.
  virtual StatePtr opposed(const State& before, const Step& step, double share) const = 0;
  // Whether the one move that led here from `before` left an indicator stopped at a limit.
  virtual bool stoppedShort(const State& /*before*/) const { return false; }
  // The step that leads exactly to `target`, a state of this market with the same roster.
  virtual Step stepTo(const State& target) const = 0;
  // This state with one more open indicator. It integrates, so store the result: a replay on
  // another CPU could differ in the last bit.
  StatePtr withIndicator(const IndicatorTerms& terms) const;
  // Closes, resolves, corrects, withdraws (back to `closed`) or finalizes. Replays exactly.
  StatePtr withStatus(std::size_t indicator, Status status, Category value = kLeftOut) const;

  // Probabilities. Indicators added after this state are ignored.

  virtual double logProbability(std::span<const Category> outcome) const = 0;
  // log P(x_open | x_closed), which a bet is paid on.
  double logScore(std::span<const Category> outcome) const;
  // A mixture that holds for every outcome that agrees with the final indicators of `known`,
  // a roster of this market from now or later. Those are in the weights and have no rows
  // (zero categories), as have indicators that this state does not hold yet. With `closedOnly`,
  // indicators that are open in this state are left out too.
  virtual Mixture joint(const Roster& known, bool closedOnly) const = 0;

  // Proven upper bounds over every outcome still possible, N/A included. Callers add the margin
  // for integration error.

  // On the summed loss of one leg, or of a leg and its later opposite, given the final
  // indicators of `known`. Infinity where the family has no bound for a pair.
  virtual double lossBound(std::span<const Leg> legs, const Roster& known) const = 0;
  // The same for a pair, but looser where that saves a family work.
  virtual double pairLossBound(std::span<const Leg> pair, const Roster& known,
                               BoundEffort /*effort*/) const {
    return lossBound(pair, known);
  }
  // On the summed loss of any legs, with this share of the most work that one bound may take.
  // Infinity where the family has no such bound.
  virtual double summedLossBound(std::span<const Leg> /*legs*/, const Roster& /*known*/,
                                 double /*share*/) const {
    return std::numeric_limits<double>::infinity();
  }
  // On -log P(x_scored | all the others), for the open indicators from `firstScored` on.
  virtual double surpriseBound(std::size_t firstScored) const = 0;

  // The whole state, roster included. unpackState() restores it exactly.
  Packed pack() const;
  // Whether it would pack the same as `other`, a state of this market.
  virtual bool equals(const State& other) const { return pack() == other.pack(); }

 protected:
  explicit State(RosterPtr roster) : roster_(std::move(roster)) {}

  // `roster` is this one's, with one indicator more at the end.
  virtual StatePtr extended(RosterPtr roster, const Forecast& forecast) const = 0;
  // `roster` is this one's, with other statuses.
  virtual StatePtr restated(RosterPtr roster) const = 0;
  virtual void packParameters(Packed& packed) const = 0;

  // Refuses a move on an indicator that does not exist or is closed.
  void requireOpen(std::size_t indicator) const;
  void requireOpen(const Move& move) const;

 private:
  RosterPtr roster_;
};

}  // namespace lavex
