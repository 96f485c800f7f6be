#pragma once

#include <functional>

#include "engine/exchange/command_context.h"
#include "engine/exchange/pricing.h"

// A command and the books give events. Each execute() posts them or refuses, and returns the id
// of what the command created or changed.
namespace lavex {

// `price` must be current, and is ignored by the commands that need none.
Id execute(const CommandContext& context, const Command& command, const Price& price);

// Whether nothing that `price` rests on has changed.
bool isCurrent(const CommandContext& context, const Command& command, const Price& price);

// The market whose state the command is priced on, or 0.
Id pricedMarket(const Command& command);

// accounts.cpp
Id execute(const CommandContext& context, const OpenAccount& command);
Id execute(const CommandContext& context, const EditAccount& command);
Id execute(const CommandContext& context, const DeleteAccount& command);
Id execute(const CommandContext& context, const IssueCredential& command);
Id execute(const CommandContext& context, const RevokeCredential& command);
Id execute(const CommandContext& context, const GrantCredits& command);
Id execute(const CommandContext& context, const ResetPassword& command);
Id execute(const CommandContext& context, const TransferCredits& command);
Id execute(const CommandContext& context, const SetWebhook& command);

// questions.cpp
Id execute(const CommandContext& context, const CreateQuestion& command);
Id execute(const CommandContext& context, const EditQuestion& command);
Id execute(const CommandContext& context, const CloseQuestion& command);
Id execute(const CommandContext& context, const ResolveQuestion& command);
Id execute(const CommandContext& context, const WithdrawResolution& command);
Id execute(const CommandContext& context, const FinalizeQuestion& command);
Id execute(const CommandContext& context, const CloseMarket& command);
Id execute(const CommandContext& context, const CancelMarket& command);
void checkNewQuestion(const CommandContext& context, const QuestionTerms& terms);
// Refuses a question whose resolution is final, or that has none.
void requireProvisional(const Question& question);
// Tells whoever watches one of its markets that the question has changed.
void postToMarketsOf(const CommandContext& context, const Question& question,
                     const MarketEdited& edit);
// Whether it was written for a tournament, and no market outside that uses it.
bool isOnlyInItsTournament(Books& books, const Question& question);
// Closes a question, or makes it final, as its dueAt() has come.
void meetDeadline(const CommandContext& context, const Question& question);
// Closes the indicators in its markets for as long as `goesOn`, and returns whether that was all
// of them. Questions that are used elsewhere stay open there.
bool closeMarketsOf(const CommandContext& context, const Tournament& tournament,
                    const std::function<bool()>& goesOn);
// The evidence that a resolution gives. Refuses one that does not fit the question.
Category categoryOf(const Answers& answers, const Resolution& resolution);

// disputes.cpp
Id execute(const CommandContext& context, const DisputeAnswer& command);
Id execute(const CommandContext& context, const UpholdAnswer& command);
// Whether what the holding will be paid depends on the question's answer.
bool dependsOnAnswer(const Market& market, const Holding& holding, Id question);
// Ends the hold on a disputed answer, which is then final if its grace period is over.
void uphold(const CommandContext& context, const Question& question);

// markets.cpp
Id execute(const CommandContext& context, const CreateMarket& command, const Price& price);
Id execute(const CommandContext& context, const EditMarket& command);
Id execute(const CommandContext& context, const AddIndicator& command, const Price& price);
Id execute(const CommandContext& context, const AddLiquidity& command, const Price& price);
Id execute(const CommandContext& context, const RequestFunding& command);
Id execute(const CommandContext& context, const UnlistMarket& command);
// Refuses what the market's creator could not add. It is slow, so it comes before execute().
void checkProposal(const Market& market, Id proposer, const IndicatorTerms& terms);
Id execute(const CommandContext& context, const ProposeIndicator& command);
Id execute(const CommandContext& context, const DeclineProposal& command);
// Posts the house's deposit, if the price rests on one.
void upgradeMarket(const CommandContext& context, const Market& market, const Price& price);

// trading.cpp
Id execute(const CommandContext& context, const PlaceBet& command, const Price& price);
Id execute(const CommandContext& context, const Sell& command, const Price& price);
// The event of the actor's bet or, with no `move`, sale. Its amount is net of any complete sets.
Event tradeEvent(const CommandContext& context, const Market& market, const Move* move,
                 const Price& price);

// orders.cpp
Id execute(const CommandContext& context, const PlaceOrder& command);
Id execute(const CommandContext& context, const CancelOrder& command);

// tournaments.cpp
Id execute(const CommandContext& context, const OpenTournament& command);
Id execute(const CommandContext& context, const EditTournament& command);
Id execute(const CommandContext& context, const EndTournament& command);
Id execute(const CommandContext& context, const JoinTournament& command);
Id execute(const CommandContext& context, const RemoveMember& command);

// comments.cpp
Id execute(const CommandContext& context, const PostComment& command);
Id execute(const CommandContext& context, const HideComment& command);

// follows.cpp
Id execute(const CommandContext& context, const Follow& command);

// notifications.cpp
Id execute(const CommandContext& context, const ReadNotifications& command);

}  // namespace lavex
