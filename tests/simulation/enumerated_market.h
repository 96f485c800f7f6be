#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/model/shares.h"
#include "tests/simulation/outcomes.h"

namespace lavex::simulation {

// A market maker that keeps Q(x) = P(x) * exp(tilts) for every outcome. It works out the tilts from
// the shares that are traded, and Z by summing.
class EnumeratedMarket {
 public:
  const std::vector<Outcome>& outcomes() const { return outcomes_; }
  const Roster& roster() const { return state_->roster(); }
  const StatePtr& state() const { return state_; }
  const ByOutcome& logP() const { return logP_; }
  const ByOutcome& logQ() const { return logQ_; }
  double logZ(Evidence evidence) const;
  // Of a question without an answer.
  std::vector<double> prices(std::size_t indicator) const;

  // Takes a state with other questions or statuses. For each outcome now, returns the place of the
  // earlier one that it agrees with. Nothing if a question has been left out, as none then does.
  std::optional<std::vector<std::size_t>> restate(StatePtr state);
  void tradeShares(std::span<const Shares> traded, double liquidity);
  // Takes the parameters of a state with the same roster.
  void move(StatePtr state);

 private:
  bool agrees(const Outcome& outcome, Evidence evidence) const;
  void addTilts();

  StatePtr state_;
  std::vector<Outcome> outcomes_{{}};
  // By question and answer.
  std::vector<std::vector<double>> tilts_;
  ByOutcome logP_;
  ByOutcome logQ_;
};

}  // namespace lavex::simulation
