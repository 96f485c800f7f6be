#include <fmt/core.h>

#include <algorithm>

#include "engine/exchange/limits.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

void requireHolder(const CommandContext& context, const Question& question) {
  const auto isHeldIn = [&](Id market) {
    const Holding* holding = context.books.holdings.find({market, context.actor});
    return holding != nullptr &&
           dependsOnAnswer(context.books.markets.at(market), *holding, question.id);
  };
  if (std::ranges::any_of(question.markets, isHeldIn)) return;
  throw Refusal(Fault::forbidden, "notHolder",
                "only someone with a bet that depends on this answer can dispute it");
}

void requireRoomToDispute(const Question& question, Id account) {
  if (std::ranges::count(question.disputers, account) > 0) {
    throw Refusal(Fault::conflict, "alreadyDisputed", "you have disputed this answer already");
  }
  if (question.disputers.size() < kDisputesPerAnswerMax) return;
  throw Refusal(
      Fault::conflict, "limitReached",
      fmt::format("this answer has had {} disputes, the most allowed", kDisputesPerAnswerMax));
}

// Anyone can organise a tournament, so an organiser's ruling must not reach outsiders' credits.
bool mayOrganiserRule(const CommandContext& context, const Question& question) {
  return !question.resolvedByAdmin && isOnlyInItsTournament(context.books, question);
}

}  // namespace

bool dependsOnAnswer(const Market& market, const Holding& holding, Id question) {
  const std::size_t indicator = market.listing->indexOf(question).value();
  // A cancelled market has settled the question in its own way.
  if (market.state->roster()[indicator].isFinal()) return false;
  // A leg pays by all the market's answers, and selling does not undo it on a closed question.
  return holding.lastLeg() != 0 || holdingOf(holding.shares, indicator) != nullptr;
}

void uphold(const CommandContext& context, const Question& question) {
  context.post({.account = question.creator,
                .fact = AnswerUpheld{question.id, question.disputers},
                .visibility = question.visibility});
  postToMarketsOf(context, question, {});
  if (question.finalAt <= context.now) {
    meetDeadline({context.books, context.rules, context.now}, question);
  }
}

Id execute(const CommandContext& context, const DisputeAnswer& command) {
  context.requireAccount();
  const Question& question = context.question(command.question);
  requireProvisional(question);
  requireHolder(context, question);
  requireRoomToDispute(question, context.actor);
  checkStatement("reason", command.reason, kDisputeLengthMax);

  // The hold counts from the end of the grace period, so further disputes do not lengthen it.
  const Time heldUntil =
      question.isDisputed() ? question.heldUntil : question.finalAt + context.rules.disputeHoldMs;
  context.post({.account = context.actor,
                .fact = AnswerDisputed{question.id, command.reason, heldUntil,
                                       mayOrganiserRule(context, question)},
                .visibility = question.visibility});
  postToMarketsOf(context, question, {});
  return question.id;
}

Id execute(const CommandContext& context, const UpholdAnswer& command) {
  const Question& question = context.question(command.question);
  if (mayOrganiserRule(context, question)) {
    context.requireOwner(question.creator, "the organiser", "rule on this dispute");
  } else {
    context.requireAdmin("rule on this dispute");
  }
  requireProvisional(question);
  if (!question.isDisputed()) {
    throw Refusal(Fault::conflict, "notDisputed", "no dispute of this answer awaits a ruling");
  }
  uphold(context, question);
  return question.id;
}

}  // namespace lavex
