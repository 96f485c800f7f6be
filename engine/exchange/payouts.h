#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/exchange/command_context.h"
#include "engine/exchange/funder_shares.h"

// Each final resolution starts a round of payouts, which goes through a market's holdings in order
// of account. The market records how far it has come, so a batch is paid once however often it is
// worked out. The round after the last resolution is the settlement.
namespace lavex {

struct Payout {
  Id account = 0;
  // Holding::lastNetting when the amount was worked out.
  Seq lastNetting = 0;
  // For its legs.
  Money amount;
};

struct PayoutBatch {
  Id market = 0;
  // The market's `finalVersion` and `paidThrough` that it continues from.
  Version round = 0;
  Id after = 0;
  std::vector<Payout> payouts;
  bool isLast = false;
  // For the last batch of a settlement: Tally::fundersGains().
  std::map<Id, Money> fundersGains;
};

// Pays each account its shares that are due, and then its amount. Does nothing if the market has
// moved on from where the batch starts.
void execute(const CommandContext& context, const PayoutBatch& batch);

// The prices that a round needs before it can start. Those that the market has by now are skipped.
void fixPrices(const CommandContext& context, Id market, std::vector<IndicatorPrice> prices);

// Sums the payoff of each trader's legs, and each funder's share of the trades, in one pass over a
// market's history.
class Tally {
 public:
  // The market is settling, and has all its prices.
  explicit Tally(const Market& market);

  // Takes the market's next version, starting with its opening.
  void add(const Event& event);
  Version version() const { return version_; }
  Money due(const Holding& holding) const;
  // How far the holding's loss passed what it had paid in. Only a wrong bound makes this more than
  // 0. The holder then gets nothing, and the market's creator that much less.
  Money uncoveredLoss(const Holding& holding) const;
  // A funder that is not listed has neither won nor lost.
  std::map<Id, Money> fundersGains() const { return funders_.gains(); }

 private:
  // Books the trade's leg, and returns its payoff less its charge.
  double addLeg(Id account, const Traded& trade, const StatePtr& after);
  // What the market maker wins on the trade's shares.
  double gainOnShares(const Traded& trade) const;
  double payoffOf(const Holding& holding) const;

  // Absent where the market refunds.
  std::optional<Settlement> settlement_;
  StatePtr last_;
  Version version_ = 0;
  double liquidity_ = 0;
  StatePtr state_;
  // The mean log probability under `state_`, once a leg has needed it.
  std::optional<double> logProbability_;
  std::unordered_map<Id, double> payoffs_;
  FunderShares funders_;
};

}  // namespace lavex
