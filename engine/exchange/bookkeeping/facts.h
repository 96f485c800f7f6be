#pragma once

#include <string>

#include "engine/exchange/books.h"

// What each kind of fact does to the records. Its ledger entry and version are Books::apply's.
namespace lavex {

// accounts.cpp
void applyFact(Books& books, const Event& event, const AccountOpened& fact);
void applyFact(Books& books, const Event& event, const AccountEdited& fact);
void applyFact(Books& books, const Event& event, const CredentialIssued& fact);
void applyFact(Books& books, const Event& event, const CredentialRevoked& fact);
void applyFact(Books& books, const Event& event, const CreditsGranted& fact);
void applyFact(Books& books, const Event& event, const CreditsTransferred& fact);
void applyFact(Books& books, const Event& event, const WebhookSet& fact);

// questions.cpp
void applyFact(Books& books, const Event& event, const QuestionCreated& fact);
void applyFact(Books& books, const Event& event, const QuestionEdited& fact);
void applyFact(Books& books, const Event& event, const QuestionChanged& fact);
void applyFact(Books& books, const Event& event, const AnswerDisputed& fact);
void applyFact(Books& books, const Event& event, const AnswerUpheld& fact);

// markets.cpp
void applyFact(Books& books, const Event& event, const MarketOpened& fact);
void applyFact(Books& books, const Event& event, const MarketEdited& fact);
void applyFact(Books& books, const Event& event, const IndicatorAdded& fact);
void applyFact(Books& books, const Event& event, const IndicatorChanged& fact);
void applyFact(Books& books, const Event& event, const LiquidityRaised& fact);
void applyFact(Books& books, const Event& event, const PricesFixed& fact);
void applyFact(Books& books, const Event& event, const HouseDeposited& fact);
void applyFact(Books& books, const Event& event, const HouseRepaid& fact);
void applyFact(Books& books, const Event& event, const FundingRequested& fact);
void applyFact(Books& books, const Event& event, const FunderRepaid& fact);
void applyFact(Books& books, const Event& event, const MarketSettled& fact);
void applyFact(Books& books, const Event& event, const MarketCancelled& fact);
void applyFact(Books& books, const Event& event, const MarketUnlisted& fact);
void applyFact(Books& books, const Event& event, const ForecastMoved& fact);
void applyFact(Books& books, const Event& event, const IndicatorProposed& fact);
void applyFact(Books& books, const Event& event, const ProposalDecided& fact);

// trading.cpp
void applyFact(Books& books, const Event& event, const Traded& fact);
void applyFact(Books& books, const Event& event, const PaidOut& fact);
void applyFact(Books& books, const Event& event, const PayoutsAdvanced& fact);
void applyFact(Books& books, const Event& event, const OrderPlaced& fact);
void applyFact(Books& books, const Event& event, const OrderEnded& fact);

// community.cpp
void applyFact(Books& books, const Event& event, const TournamentOpened& fact);
void applyFact(Books& books, const Event& event, const TournamentEdited& fact);
void applyFact(Books& books, const Event& event, const TournamentEnded& fact);
void applyFact(Books& books, const Event& event, const MemberJoined& fact);
void applyFact(Books& books, const Event& event, const MemberRemoved& fact);
void applyFact(Books& books, const Event& event, const CommentPosted& fact);
void applyFact(Books& books, const Event& event, const CommentHidden& fact);
void applyFact(Books& books, const Event& event, const NotificationsRead& fact);
void applyFact(Books& books, const Event& event, const FollowChanged& fact);

inline Market& marketOf(Books& books, const Event& event) {
  return books.markets.edit(event.market);
}

inline Holding& holdingOf(Books& books, const Event& event) {
  return books.holdings.edit({event.market, event.account}, {event.market, event.account});
}

// Claims it for what the event creates.
inline void claimExternalId(Books& books, const Event& event, Named kind, Id owner,
                            const std::string& externalId) {
  if (externalId.empty()) return;
  const std::string key = externalIdClaim(kind, owner, externalId);
  books.claims.add(key, {key, event.createdId()});
}

}  // namespace lavex
