#pragma once

#include <functional>

#include "engine/exchange/desk.h"
#include "engine/exchange/pricing.h"

// A command and the books give events. Each carryOut() posts them or refuses, and returns the id
// of what the command created or changed.
namespace lavex {

// `price` must be current, and is ignored by the commands that need none.
Id carryOut(const Desk& desk, const Command& command, const Price& price);

// Whether nothing that `price` rests on has changed.
bool isCurrent(const Desk& desk, const Command& command, const Price& price);

// The market whose state the command is priced on, or 0.
Id pricedMarket(const Command& command);

// accounts.cpp
Id carryOut(const Desk& desk, const OpenAccount& command);
Id carryOut(const Desk& desk, const EditAccount& command);
Id carryOut(const Desk& desk, const IssueCredential& command);
Id carryOut(const Desk& desk, const RevokeCredential& command);
Id carryOut(const Desk& desk, const GrantCredits& command);
Id carryOut(const Desk& desk, const ResetPassword& command);

// questions.cpp
Id carryOut(const Desk& desk, const CreateQuestion& command);
Id carryOut(const Desk& desk, const EditQuestion& command);
Id carryOut(const Desk& desk, const CloseQuestion& command);
Id carryOut(const Desk& desk, const ResolveQuestion& command);
Id carryOut(const Desk& desk, const WithdrawResolution& command);
Id carryOut(const Desk& desk, const FinalizeQuestion& command);
Id carryOut(const Desk& desk, const CloseMarket& command);
Id carryOut(const Desk& desk, const CancelMarket& command);
void checkNewQuestion(const Desk& desk, const QuestionTerms& terms);
// Closes a question, or makes it final, as its dueAt() has come.
void meetDeadline(const Desk& desk, const Question& question);
// Closes the indicators in its markets for as long as `goesOn`, and returns whether that was all
// of them. Questions that are used elsewhere stay open there.
bool closeMarketsOf(const Desk& desk, const Tournament& tournament,
                    const std::function<bool()>& goesOn);
// The evidence that a resolution gives. Refuses one that does not fit the question.
Category categoryOf(const Answers& answers, const Resolution& resolution);

// markets.cpp
Id carryOut(const Desk& desk, const CreateMarket& command, const Price& price);
Id carryOut(const Desk& desk, const EditMarket& command);
Id carryOut(const Desk& desk, const AddIndicator& command, const Price& price);
Id carryOut(const Desk& desk, const AddLiquidity& command, const Price& price);
Id carryOut(const Desk& desk, const ProposeIndicator& command);
Id carryOut(const Desk& desk, const DeclineProposal& command);
// Posts the house's deposit, if the price rests on one.
void upgradeMarket(const Desk& desk, const Market& market, const Price& price);

// trading.cpp
Id carryOut(const Desk& desk, const PlaceBet& command, const Price& price);
Id carryOut(const Desk& desk, const Sell& command, const Price& price);
// The event of the actor's bet or, with no `move`, sale. Its amount is net of any complete sets.
Event tradeEvent(const Desk& desk, const Market& market, const Move* move, const Price& price);

// orders.cpp
Id carryOut(const Desk& desk, const PlaceOrder& command);
Id carryOut(const Desk& desk, const CancelOrder& command);

// tournaments.cpp
Id carryOut(const Desk& desk, const OpenTournament& command);
Id carryOut(const Desk& desk, const EditTournament& command);
Id carryOut(const Desk& desk, const EndTournament& command);
Id carryOut(const Desk& desk, const JoinTournament& command);
Id carryOut(const Desk& desk, const RemoveMember& command);

// comments.cpp
Id carryOut(const Desk& desk, const PostComment& command);
Id carryOut(const Desk& desk, const HideComment& command);

// notifications.cpp
Id carryOut(const Desk& desk, const ReadNotifications& command);

}  // namespace lavex
