#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/money.h"
#include "engine/model/state.h"

// What an exchange knows at one moment. Every record follows from the events before it.
namespace lavex {

// An event's place in the log, from 1.
using Seq = std::int64_t;
// Whatever an event creates takes that event's number as its id. 0 means none.
using Id = std::int64_t;
// Counts a market's changes of state or liquidity. It opens at 1.
using Version = std::int64_t;
// Epoch milliseconds. 0 means never.
using Time = std::int64_t;

// The actor of a command that comes from the exchange itself or its command line.
inline constexpr Id kOperator = -1;
// The currency of everything outside a tournament.
inline constexpr Id kCredits = 0;
// The account that grants and a tournament's deposits are drawn on: its balance is minus all the
// money there is in that currency.
inline constexpr Id kMint = 0;
// The circle of everything outside a private tournament. See Viewer.
inline constexpr Id kEveryone = 0;

// What can carry a platform's own id.
enum class Named : std::uint8_t { account, question, market };

struct Account {
  Id id = 0;
  std::string name;
  Time createdAt = 0;
  bool admin = false;
  bool guest = false;
  bool suspended = false;
  // The account whose service key opened this one and may act for it.
  Id platform = 0;
  std::string externalId;
  // Those not revoked, oldest first.
  std::vector<Id> credentials;
  // Never in the log. Empty if the account cannot sign in with a password.
  std::string passwordHash;
  // Those that it is a member of.
  std::vector<Id> tournaments;
  // It has read its notifications up to this event.
  Seq notificationsRead = 0;
};

enum class CredentialKind : std::uint8_t { apiKey, session, passwordReset, invitation };
enum class Scope : std::uint8_t { read, trade, service };

struct CredentialTerms {
  CredentialKind kind = CredentialKind::apiKey;
  Scope scope = Scope::trade;
  std::string label;
  // The secret's first few characters, by which its owner can tell it from others.
  std::string hint;
  Time expiresAt = 0;
  // The secret's hash. Never in the log.
  std::string digest;
};

struct Credential {
  Id id = 0;
  Id account = 0;
  CredentialTerms terms;
  Time createdAt = 0;
  bool revoked = false;

  bool isValid(Time now) const {
    return !revoked && (terms.expiresAt == 0 || now < terms.expiresAt);
  }
};

struct Wallet {
  Id account = 0;
  Id currency = kCredits;
  Money balance;
  // The newest event that changed the balance. Each names the one before it.
  Seq lastEntry = 0;
};

struct QuestionTerms {
  std::string title;
  std::string criteria;
  Answers answers;
  std::string unit;
  // An ordered question's levels, lowest first.
  std::vector<std::string> levels;
  Time closesAt = 0;
  // Unique among its creator's questions.
  std::string externalId;
  // For a mirror of a question elsewhere: its key there ("manifold:abc123"), and its page.
  std::string source;
  std::string sourceUrl;
};

struct Resolution {
  enum class Kind : std::uint8_t { notApplicable, no, yes, value };
  Kind kind = Kind::notApplicable;
  // A number, a date in epoch milliseconds, or a level counted from 0.
  double value = 0;

  bool operator==(const Resolution&) const = default;
};

struct Question {
  Id id = 0;
  Id creator = 0;
  QuestionTerms terms;
  Time createdAt = 0;
  Status status = Status::open;
  Time closedAt = 0;
  // These four are set while the status is provisional or final.
  std::optional<Resolution> resolution;
  Id resolver = 0;
  Time resolvedAt = 0;
  Time finalAt = 0;
  // The markets in which it is an indicator.
  std::vector<Id> markets;
  // The tournament for whose market it was written, if any.
  Id tournament = 0;
  Id circle = kEveryone;

  // When it closes or becomes final by itself.
  Time dueAt() const {
    if (status == Status::open) return terms.closesAt;
    return status == Status::provisional ? finalAt : 0;
  }
};

// The words on one latent's axis.
struct LatentLabels {
  std::string name;
  std::string unit;
  std::string low;
  std::string high;
};

// A stretch of a latent that the creator has named, such as "war". An absent end is open.
struct NamedRange {
  std::string name;
  std::optional<double> from;
  std::optional<double> to;
  std::uint32_t factor = 0;
};

// What a creator says about a market. None of it affects money.
struct MarketText {
  std::string title;
  std::string description;
  // One per latent. A scenario market may have one, for its name.
  std::vector<LatentLabels> latents;
  std::vector<NamedRange> ranges;
  // What the weighted total counts ("electoral votes"), and the total that matters (270).
  std::string totalName;
  std::optional<double> totalTarget;
};

struct ListedIndicator {
  Id question = 0;
  // Its part in the market's weighted total, if the creator gave one.
  std::optional<std::int64_t> weight;
};

// The part of a market that bets do not change.
struct Listing {
  Id creator = 0;
  Id currency = kCredits;
  Time createdAt = 0;
  MarketText text;
  // Unique among its creator's markets.
  std::string externalId;
  // What a continuous market opened with.
  Link link = Link::probit;
  double openingMean = 0;
  double openingSd = 1;
  // In order of addition, like the state's roster.
  std::vector<ListedIndicator> indicators;
  Id circle = kEveryone;
  // Set in a market for points, which has no deposit and no stakes. A holding's `paidIn` is there
  // only a bound on its loss, which must stay within this.
  std::optional<Money> cap;

  // Who pays its deposits, and gets the rest of its pot.
  Id funder() const { return currency == kCredits ? creator : kMint; }
  std::optional<std::size_t> indexOf(Id question) const;
};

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
  // All that the creator put in, and what came back at settlement.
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
};

using MarketPtr = std::shared_ptr<const Market>;

// One account's money in one market. Its trades are in the log.
struct Holding {
  Id market = 0;
  Id account = 0;
  // Stakes paid, less cash taken out. After settlement, minus the profit.
  Money paidIn;
  // The sum of its stakes.
  Money staked;
  // The creator's deposits, less what came back.
  Money subsidy;
  std::int64_t trades = 0;
  // The newest trade. Each names the one before it.
  Seq lastTrade = 0;
  // The newest sale or payout.
  Seq lastNetting = 0;
  // The version of the newest sale that left nothing to sell, unless a payout followed it.
  Version soldOutVersion = 0;
  bool settled = false;
};

// An indicator as a creator or proposer gives it.
struct IndicatorDraft {
  // An existing question, or 0 to create one from `terms`.
  Id question = 0;
  QuestionTerms terms;
  Forecast forecast;
  std::optional<std::int64_t> weight;
};

enum class ProposalStatus : std::uint8_t { pending, accepted, declined };

// An indicator that someone would like a market's creator to add.
struct Proposal {
  Id id = 0;
  Id market = 0;
  Id proposer = 0;
  IndicatorDraft indicator;
  std::string note;
  Time createdAt = 0;
  ProposalStatus status = ProposalStatus::pending;
};

}  // namespace lavex
