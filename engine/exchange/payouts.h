#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/exchange/desk.h"

// Each final resolution starts a round of payouts, which goes through a market's holdings in order
// of account. The market records how far it has come, so a batch is paid once however often it is
// worked out. The round after the last resolution is the settlement.
namespace lavex {

struct Payout {
  Id account = 0;
  // Holding::lastNetting when the amount was worked out.
  Seq lastNetting = 0;
  Money amount;
};

struct PayoutBatch {
  Id market = 0;
  // The market's `finalVersion` and `paidThrough` that it continues from.
  Version round = 0;
  Id after = 0;
  std::vector<Payout> payouts;
  bool isLast = false;
};

// Does nothing if the market has moved on from where the batch starts.
void carryOut(const Desk& desk, const PayoutBatch& batch);

// What a full netting frees of a position that was sold in a hurry.
struct LateNetting {
  Id market = 0;
  // The market's `finalVersion` when it was worked out.
  Version round = 0;
  Payout payout;
};

// Does nothing, and returns false, if the position has been netted or a round has begun since.
bool carryOut(const Desk& desk, const LateNetting& netting);

// Sums each trader's payoff for the real outcome, in one pass over a market's history.
class Tally {
 public:
  // Every indicator of `last` is final.
  explicit Tally(const State& last);

  // Takes the market's next version, starting with its opening.
  void add(const Event& event);
  Version version() const { return version_; }
  Money due(const Holding& holding) const;
  // How far the holding's loss passed what it had paid in. Only a wrong bound makes this more than
  // 0. The holder then gets nothing, and the market's funder that much less.
  Money uncoveredLoss(const Holding& holding) const;

 private:
  Outcome outcome_;
  Version version_ = 0;
  StatePtr state_;
  // That of `state_`, once a trade has needed it.
  std::optional<double> logScore_;
  std::unordered_map<Id, double> payoffs_;
};

}  // namespace lavex
