#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/exchange/records.h"
#include "engine/model/move.h"

// What people ask of an exchange. The rules check every field and who may ask; see limits.h.
// In an edit, what is absent stays as it is.
namespace lavex {

// Anyone may.
struct OpenAccount {
  std::string name;
  std::string passwordHash;
  // Issued with it: its first API key, a session.
  std::vector<CredentialTerms> credentials;
  bool guest = false;
  // Admins only.
  bool admin = false;
  // Makes the actor its platform.
  bool managed = false;
  std::string externalId;
  // An invitation to use up.
  Id invitation = 0;
  // Whether it gets the sign-up grant.
  bool isGranted = true;
  // As in Account.
  std::string identity;
};

// The account itself, its platform or an admin. Only admins set `admin`, and only they and its
// platform set `suspended`.
struct EditAccount {
  Id account = 0;
  std::optional<std::string> name;
  std::optional<std::string> passwordHash;
  std::optional<bool> admin;
  std::optional<bool> suspended;
  // Revokes its sessions and password-reset links, but for `keepCredential`.
  bool signOut = false;
  Id keepCredential = 0;
  // With `signOut`: its API keys too.
  bool revokeKeys = false;
  // As in Account. An empty one removes it, if the account has a password.
  std::optional<std::string> identity;
};

// The account itself, its platform or an admin. Its money and its positions stay where they are.
// For an account that is deleted already, it only ends the orders.
struct DeleteAccount {
  Id account = 0;
  // Where it has open orders. The books cannot look them up by account, so the sender does.
  std::vector<Id> markets;
};

// Anyone who has an admin's reset link. It revokes all the account's sessions, keys and links,
// and removes its identity.
struct ResetPassword {
  Id credential = 0;
  std::string passwordHash;
};

// The account itself, its platform or an admin. Only admins issue resets and invitations.
struct IssueCredential {
  Id account = 0;
  CredentialTerms terms;
};

struct RevokeCredential {
  Id credential = 0;
};

// Admins only.
struct GrantCredits {
  Id account = 0;
  Money amount;
};

// Between the actor and an account whose platform it is.
struct TransferCredits {
  Id account = 0;
  // What that account gains. A negative amount is taken from it.
  Money amount;
};

// Admins only. An account has at most one webhook.
struct SetWebhook {
  Id account = 0;
  // Empty removes it.
  std::string url;
  std::string secret;
};

struct CreateQuestion {
  QuestionTerms terms;
};

// This and the next three: the question's creator or an admin. While an admin's resolution stands,
// admins alone.
struct EditQuestion {
  Id question = 0;
  std::optional<std::string> title;
  std::optional<std::string> criteria;
  // 0 removes the close time.
  std::optional<Time> closesAt;
};

struct CloseQuestion {
  Id question = 0;
};

// Also corrects a provisional resolution, which starts its grace period again.
struct ResolveQuestion {
  Id question = 0;
  Resolution resolution;
};

struct WithdrawResolution {
  Id question = 0;
};

// Admins only: cuts the grace period short.
struct FinalizeQuestion {
  Id question = 0;
};

// Whoever has a position that the provisional answer bears on, once for each answer.
struct DisputeAnswer {
  Id question = 0;
  std::string reason;
};

// An admin, or the organiser of all the question's markets, rules against its disputes.
struct UpholdAnswer {
  Id question = 0;
};

struct CreateMarket {
  MarketText text;
  std::string externalId;
  // Or a tournament's id, for its organiser alone.
  Id currency = kCredits;
  decltype(ModelTerms::latent) latent;
  std::vector<IndicatorDraft> indicators;
  // Exactly one of these.
  std::optional<double> liquidity;
  std::optional<Money> subsidy;
};

// The market's creator or an admin.
struct EditMarket {
  Id market = 0;
  std::optional<std::string> title;
  std::optional<std::string> description;
  std::optional<std::vector<LatentLabels>> latents;
  std::optional<std::vector<NamedRange>> ranges;
  std::optional<std::string> totalName;
  std::optional<double> totalTarget;
  std::vector<ListedIndicator> weights;
  std::optional<std::vector<std::string>> topics;
};

// The market's creator alone, who pays the deposit.
struct AddIndicator {
  Id market = 0;
  // Absent: the one in `proposal`, as proposed.
  std::optional<IndicatorDraft> indicator;
  // The proposal that this accepts, if any.
  Id proposal = 0;
  std::optional<Money> maxDeposit;
};

// Anyone who sees the market. In a tournament, its organiser alone.
struct AddLiquidity {
  Id market = 0;
  // Exactly one of these: the liquidity to add, or the deposit to spend on it.
  std::optional<double> liquidity;
  std::optional<Money> subsidy;
  std::optional<Money> maxDeposit;
  // Admins only: the house pays the deposit.
  bool fromHouse = false;
};

// The market's creator asks the admins for liquidity from the house.
struct RequestFunding {
  Id market = 0;
};

// Closes each of its open questions that the actor may close.
struct CloseMarket {
  Id market = 0;
};

// Admins only. It returns everyone's net payments if it still can. Otherwise its questions that are
// not final count as N/A here. Either way they stay as they are elsewhere.
struct CancelMarket {
  Id market = 0;
};

// Admins only.
struct UnlistMarket {
  Id market = 0;
  // False lists it again.
  bool unlisted = true;
};

struct ProposeIndicator {
  Id market = 0;
  IndicatorDraft indicator;
  std::string note;
};

// The market's creator, the proposer or an admin.
struct DeclineProposal {
  Id proposal = 0;
};

struct PlaceBet {
  Id market = 0;
  // Indicators are named by index: see Listing::indexOf.
  Move move;
  std::optional<Money> maxStake;
  std::optional<Money> budget;
  std::optional<Version> expectedVersion;
  // Of Shares::most().
  std::optional<Money> minShares;
};

struct Sell {
  Id market = 0;
  double fraction = 1;
  Money minCash;
  std::optional<Version> expectedVersion;
  // As in SaleTerms.
  std::optional<std::size_t> indicator;
  bool keepsShares = false;
};

struct PlaceOrder {
  Id market = 0;
  OrderTerms terms;
};

struct CancelOrder {
  Id order = 0;
};

// Anyone may, and becomes its organiser and first member.
struct OpenTournament {
  // A start that has passed means now.
  TournamentTerms terms;
  bool isPrivate = true;
  bool forPoints = false;
  // Its bankroll or its cap.
  Money allowance;
  std::string invitation;
};

// This and the next two: the organiser or an admin.
struct EditTournament {
  Id tournament = 0;
  std::optional<std::string> title;
  std::optional<std::string> description;
  std::optional<Time> startsAt;
  std::optional<Time> endsAt;
  std::optional<std::string> invitation;
};

struct EndTournament {
  Id tournament = 0;
};

// Until the tournament ends. Their bets stand, and their standing orders end.
struct RemoveMember {
  Id tournament = 0;
  Id account = 0;
};

struct JoinTournament {
  Id tournament = 0;
  std::string invitation;
};

struct PostComment {
  Id market = 0;
  std::string text;
  Id parent = 0;
  // The books hold no trades, so the sender checks that this is one of the actor's.
  Version bet = 0;
};

// Its author, the organiser of the market's tournament or an admin.
struct HideComment {
  Id comment = 0;
};

struct ReadNotifications {
  Seq through = 0;
};

struct Follow {
  // Exactly one of these.
  Id market = 0;
  std::optional<std::string> topic;
  bool stops = false;
};

using Command =
    std::variant<PlaceBet, Sell, OpenAccount, EditAccount, IssueCredential, RevokeCredential,
                 GrantCredits, CreateQuestion, EditQuestion, CloseQuestion, ResolveQuestion,
                 WithdrawResolution, FinalizeQuestion, CreateMarket, EditMarket, AddIndicator,
                 AddLiquidity, CloseMarket, CancelMarket, ProposeIndicator, DeclineProposal,
                 PlaceOrder, CancelOrder, ResetPassword, OpenTournament, EditTournament,
                 EndTournament, RemoveMember, JoinTournament, PostComment, HideComment,
                 ReadNotifications, RequestFunding, TransferCredits, SetWebhook, DeleteAccount,
                 DisputeAnswer, UpholdAnswer, UnlistMarket, Follow>;

// What an operator chooses for the whole exchange.
struct Rules {
  Money signUpGrant = Money::fromMicros(1000 * Money::kMicrosPerCredit);
  std::int64_t gracePeriodMs = 24LL * 60 * 60 * 1000;
  // See text_quota.h.
  std::int64_t textQuotaBytes = 5'000'000;
  // How long past its grace period a disputed answer waits for a ruling.
  std::int64_t disputeHoldMs = 3LL * 24 * 60 * 60 * 1000;
};

}  // namespace lavex
