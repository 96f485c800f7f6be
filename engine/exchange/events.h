#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/exchange/records.h"
#include "engine/position/position.h"

// What has happened. Events carry their amounts, so replay never recomputes money.
// schema/events.proto gives their stored form.
namespace lavex {

struct AccountOpened {
  Account account;
};

struct AccountEdited {
  std::optional<std::string> name;
  std::optional<bool> admin;
  std::optional<bool> suspended;
  bool passwordChanged = false;
  // Never in the log.
  std::string passwordHash;
  // An empty one removes it.
  std::optional<std::string> identity;
  bool deleted = false;
};

struct CredentialIssued {
  CredentialTerms terms;
};

struct CredentialRevoked {
  Id credential = 0;
};

struct CreditsGranted {};

// One side of a transfer, which passes through the mint. The other is in the same transaction.
struct CreditsTransferred {
  Id counterparty = 0;
};

struct WebhookSet {
  // Whether the account has a webhook afterwards.
  bool exists = false;
  // Never in the log, as an address may hold a secret too.
  std::string url;
  std::string secret;
};

struct QuestionCreated {
  QuestionTerms terms;
};

struct QuestionEdited {
  Id question = 0;
  QuestionTerms terms;
};

// Closed, resolved, corrected, withdrawn or made final. An IndicatorChanged for each of the
// question's markets follows in the same transaction, unless an admin only confirmed the answer.
struct QuestionChanged {
  Id question = 0;
  Status status = Status::closed;
  std::optional<Resolution> resolution;
  Time finalAt = 0;
  // Whether it takes a resolution back. Never set in events from before schema version 5.
  bool withdraws = false;
  // Whether it takes a resolution back or replaces it. Never set before schema version 6.
  bool corrects = false;
};

// A MarketEdited for each of the question's markets follows this, and the next.
struct AnswerDisputed {
  Id question = 0;
  std::string reason;
  // As in Question.
  Time heldUntil = 0;
  bool organiserMayRule = false;
};

struct AnswerUpheld {
  Id question = 0;
  std::vector<Id> disputers;
};

struct MarketOpened {
  Listing listing;
  double liquidity = 0;
  Packed state;
  // Market::backing.
  std::optional<Money> backing;
};

// Also follows the edit or dispute of one of the market's questions, with no text or weights.
struct MarketEdited {
  std::optional<MarketText> text;
  // The indicators whose weights change.
  std::vector<ListedIndicator> weights;
  // The question whose title or criteria changed, if any.
  Id reworded = 0;
};

struct IndicatorAdded {
  ListedIndicator indicator;
  // The whole state after it.
  Packed state;
  // What it adds to Market::backing.
  Money backing;
};

struct IndicatorChanged {
  std::uint32_t indicator = 0;
  Status status = Status::closed;
  Category value = kLeftOut;
  // The indicator's question. 0 in events from before schema version 4.
  Id question = 0;
  // As in QuestionChanged.
  bool withdraws = false;
  // These give the rest of a StatusChange. The price is empty until PricesFixed.
  bool isAtPrice = false;
  SettlementPrice price;
  std::vector<double> axis;
  // The question's outcome in this market. Never set before schema version 7.
  std::optional<Resolution> resolution;
};

struct IndicatorPrice {
  std::uint32_t indicator = 0;
  SettlementPrice price;
};

// The prices at which some questions that ended N/A are settled in this market.
struct PricesFixed {
  std::vector<IndicatorPrice> prices;
};

// The house covers what the deposits of a market from release 0.1 lack. See upgradeFunding().
struct HouseDeposited {
  Money backing;
};

struct HouseRepaid {};

struct LiquidityRaised {
  // The new total.
  double liquidity = 0;
  // What it adds to Market::backing.
  Money backing;
};

struct FundingRequested {};

// At settlement, one of Market::funders gets what is left of its deposits.
struct FunderRepaid {};

// A bet or a sale.
struct Traded {
  // The index of a bet's kind in Move. Absent for a sale.
  std::optional<std::uint8_t> move;
  // The indicator that the move named, if it named one.
  std::optional<std::uint32_t> indicator;
  Step step;
  double liquidity = 0;
  // A bet's stake, or the bound on the loss of a sale's leg by itself.
  Money worstLoss;
  // The holding's `legsPaidIn` before this trade, which bounds the loss of all its earlier legs.
  Money paidInBefore;
  // The part of a bet's move that was made, or the part of a position that was sold.
  double reach = 1;
  Shortfall shortfall = Shortfall::none;
  // The standing order whose reserve paid the stake.
  Id order = 0;
  // The holding's trade before this one.
  Seq previous = 0;
  // What its leg was charged. Absent in the trades of release 0.1, whose legs keep their terms.
  std::optional<Money> charge;
  // What it bought, or as negative numbers what it sold, and what that cost.
  std::vector<Shares> shares;
  Money shareCost;
  // The complete sets that the purchase made in the holding, which were paid out at once.
  Money completeSets;
  // Whether it has no leg. If it has, `legGap` is `previous` less the holding's leg before this
  // one.
  bool isOnlyShares = false;
  std::int64_t legGap = 0;
  // The order that it was matched with, in place of the market maker.
  Id counterOrder = 0;

  bool isSale() const { return !move; }
};

enum class PayoutReason : std::uint8_t { netting, resolution, settlement, shares };

struct PaidOut {
  PayoutReason reason = PayoutReason::netting;
  // Those whose shares it pays.
  std::vector<Id> questions;
};

// Marks how far a round of payouts has come. Absent when the round is over.
struct PayoutsAdvanced {
  std::optional<Id> paidThrough;
};

// What is left in the pot goes back to the creator.
struct MarketSettled {};

struct MarketCancelled {
  // As in Market.
  bool refunds = false;
};

struct MarketUnlisted {
  // False if it is listed again.
  bool unlisted = false;
};

// The open question whose forecast has moved most, where that is news for the market's followers.
struct ForecastMoved {
  Id question = 0;
  // Both are always set. A bare variant would be stored as a oneof of this message.
  std::optional<Estimate> before;
  std::optional<Estimate> after;
  // The version that `after` is from.
  Version version = 0;
};

struct IndicatorProposed {
  IndicatorDraft indicator;
  std::string note;
};

struct ProposalDecided {
  Id proposal = 0;
  ProposalStatus status = ProposalStatus::declined;
};

struct OrderPlaced {
  OrderTerms terms;
};

// What is left of its budget goes back to its owner.
struct OrderEnded {
  Id order = 0;
  OrderStatus status = OrderStatus::cancelled;
};

// The tournament of this and the next four is the event's currency.
struct TournamentOpened {
  Tournament tournament;
};

struct TournamentEdited {
  TournamentTerms terms;
  bool invitationChanged = false;
  // Never in the log.
  std::string invitation;
};

// Its markets' indicators are all closed before it.
struct TournamentEnded {};

// Its amount is the bankroll.
struct MemberJoined {};

struct MemberRemoved {};

struct CommentPosted {
  std::string text;
  Id parent = 0;
  Version bet = 0;
};

struct CommentHidden {
  Id comment = 0;
};

struct NotificationsRead {
  Seq through = 0;
};

// The event's own `market` is 0, as nothing in the market changes.
struct FollowChanged {
  // Exactly one of these.
  Id market = 0;
  std::string topic;
  bool stops = false;
};

// The order of these is stored data: add new ones at the end.
using Fact =
    std::variant<Traded, PaidOut, AccountOpened, AccountEdited, CredentialIssued, CredentialRevoked,
                 CreditsGranted, QuestionCreated, QuestionEdited, QuestionChanged, MarketOpened,
                 MarketEdited, IndicatorAdded, IndicatorChanged, LiquidityRaised, PayoutsAdvanced,
                 MarketSettled, MarketCancelled, IndicatorProposed, ProposalDecided, OrderPlaced,
                 OrderEnded, TournamentOpened, TournamentEdited, TournamentEnded, MemberJoined,
                 MemberRemoved, CommentPosted, CommentHidden, NotificationsRead, PricesFixed,
                 HouseDeposited, HouseRepaid, FundingRequested, FunderRepaid, CreditsTransferred,
                 WebhookSet, AnswerDisputed, AnswerUpheld, MarketUnlisted, ForecastMoved,
                 FollowChanged>;

struct Event {
  Seq seq = 0;
  Time at = 0;
  // Who asked for it: an account, or kOperator.
  Id actor = 0;
  // The account and the market that it concerns, if any.
  Id account = 0;
  Id market = 0;
  // The market's new version, or 0 if it keeps the one it had.
  Version version = 0;

  // Its ledger entry: what the account's wallet gains (negative: pays). The other side is an
  // order's reserve for the order events, else the market's pot, or with no market the mint.
  Id currency = kCredits;
  Money amount;
  // The wallet after it, and the wallet's entry before it. Set where isEntry().
  Money balance;
  Seq previousEntry = 0;

  Fact fact;

  // That of its market, question or tournament.
  Id visibility = kEveryone;
  // In a market for points no money moves, and this stands in for `amount` in holdings and orders.
  Money notional;
  // Whether it took an admin's power.
  bool byAdmin = false;
  // The platform of its account, if any. Never set before schema version 7.
  Id platform = 0;
  // In a command's first event: the text that the command stores, which counts against its actor.
  std::int64_t textBytes = 0;

  // Not stored: the state that it leads to. The live feed has it, but amid a large closing.
  StatePtr after;
  // Not stored: for a trade in the live feed, the listing that names its indicators.
  std::shared_ptr<const Listing> listing;

  template <typename... Kinds>
  bool is() const {
    return (std::holds_alternative<Kinds>(fact) || ...);
  }
  // Null if the fact is of another kind.
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&fact);
  }

  // The id of what it creates.
  Id createdId() const { return idCreatedBy(seq); }
  Money gain() const { return amount + notional; }
  // Whether it is a line in its account's ledger. Every trade is, even one that moves no cash.
  bool isEntry() const { return amount != Money() || is<Traded>(); }
};

}  // namespace lavex
