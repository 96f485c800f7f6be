#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/exchange/records/listings.h"
#include "engine/model/shares.h"

// The records that trading changes.
namespace lavex {

// "Whenever this is below (or above) the threshold, move it back there."
struct OrderTerms {
  // The yes/no question whose price is watched, or 0 for the latent's mean.
  Id question = 0;
  bool whenAbove = false;
  double threshold = 0;
  Money budget;
  Time expiresAt = 0;
};

enum class OrderStatus : std::uint8_t { open, spent, cancelled, expired, closed };

struct Order {
  Id id = 0;
  Id market = 0;
  Id account = 0;
  OrderTerms terms;
  Time createdAt = 0;
  OrderStatus status = OrderStatus::open;
  // The stakes of its fills. While it is open, the rest of the budget is reserved.
  Money spent;

  Money unspent() const { return terms.budget - spent; }
};

enum class Phase : std::uint8_t {
  // At least one indicator is open.
  open,
  closed,
  // Every indicator is final, and payouts are under way.
  settling,
  settled,
};

struct Market {
  Id id = 0;
  std::shared_ptr<const Listing> listing;
  StatePtr state;
  Version version = 0;
  Phase phase = Phase::open;
  bool cancelled = false;
  double liquidity = 0;
  // Deposits and stakes, less payouts.
  Money pot;
  // All that its funders put in, and what came back at settlement.
  Money deposited;
  Money returned;
  // The sum of all stakes.
  Money volume;
  std::int64_t trades = 0;
  std::int64_t traders = 0;
  std::int64_t pendingProposals = 0;
  Time changedAt = 0;
  // Its newest event, and the newest that was no trade or payout.
  Seq lastEvent = 0;
  Seq edition = 0;
  // The version at which an indicator last became final.
  Version finalVersion = 0;
  // While the payouts for that are under way: accounts up to this one have had theirs.
  std::optional<Id> paidThrough;
  // The open standing orders, oldest first.
  std::vector<Order> orders;
  // A trade commits together with the fills that it triggers. This is set when anything else has
  // happened since that may have triggered one.
  bool ordersDue = false;
  // Those not hidden.
  std::int64_t comments = 0;
  // The account of each pending proposal, in rising order.
  std::vector<Id> proposers;
  // See MarketMaker. Absent in a market from release 0.1 until it next changes by a priced command.
  std::optional<Money> backing;
  // What the house then put in, which it gets back first at settlement.
  Money houseDeposit;
  // While no answer is final: the holdings that have taken out more than they put in.
  std::int64_t holdingsInProfit = 0;
  // Whether it was cancelled in a way that returns everyone's net payments.
  bool refunds = false;
  // Who has added liquidity, besides Listing::funder(). The house is kMint.
  std::vector<Id> funders;
  // Whether its creator has asked the house for liquidity, and has had none since.
  bool fundingRequested = false;
  // The last large move that its followers were told of: the version that it led to, and when.
  Version announcedVersion = 0;
  Time announcedAt = 0;
};

using MarketPtr = std::shared_ptr<const Market>;

// One account's money in one market. Its trades are in the log.
struct Holding {
  Id market = 0;
  Id account = 0;
  // For its legs: stakes paid, less cash taken out.
  Money legsPaidIn;
  // The sum of its stakes.
  Money staked;
  // Its deposits, less what came back.
  Money subsidy;
  std::int64_t trades = 0;
  // The newest trade. Each names the one before it.
  Seq lastTrade = 0;
  // The newest sale of legs, or payout on them.
  Seq lastNetting = 0;
  // The version of the newest sale that left no legs to sell, unless a payout on them followed it.
  Version soldOutVersion = 0;
  bool settled = false;
  ShareHoldings shares;
  // What it has paid for shares, less what they have brought.
  Money sharesPaidIn;
  // lastTrade less lastLeg().
  std::int64_t legGap = 0;

  // All that it has paid, less all that it has taken out. After settlement, minus the profit.
  Money paidIn() const { return legsPaidIn + sharesPaidIn; }
  // The newest trade that changed the model, or 0.
  Seq lastLeg() const { return lastTrade - legGap; }
};

}  // namespace lavex
