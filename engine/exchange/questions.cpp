#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/exchange/orders.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/wording.h"

namespace lavex {
namespace {

void requireNotFinal(const Question& question) {
  if (question.status != Status::final) return;
  throw Refusal(Fault::conflict, "questionFinal", "the question's resolution is final");
}

const Question& ownedQuestion(const CommandContext& context, Id id, std::string_view action) {
  const Question& question = context.question(id);
  context.requireOwner(question.creator, "the question's creator", action);
  requireNotFinal(question);
  return question;
}

// The exchange itself is no admin here, so that a mirror cannot undo an admin's answer either.
void requireNotOverruled(const CommandContext& context, const Question& question) {
  if (!question.resolvedByAdmin) return;
  if (context.actor != kOperator && context.isAdmin())
    return context.requireAdmin("overrule an admin");
  throw Refusal(Fault::forbidden, "resolvedByAdmin",
                "an admin has answered this question, so only an admin can change it");
}

void requireStillOpen(const Question& question) {
  if (question.status == Status::open) return;
  throw Refusal(Fault::conflict, "questionClosed", "the question is closed, and stays closed");
}

// Each correction can cost a market's funder its room, so the creator gets one.
void requireMayCorrect(const CommandContext& context, const Question& question) {
  requireNotOverruled(context, question);
  // A mirror follows its source each time, and its answer must not count as an admin's.
  if (!question.wasCorrected || !question.resolution || context.actor == kOperator) return;
  context.requireAdmin("correct or withdraw an answer a second time");
}

// `change` lacks its indicator, its question and its axis.
void changeIndicator(const CommandContext& context, const Market& market, std::size_t index,
                     IndicatorChanged change) {
  change.indicator = static_cast<std::uint32_t>(index);
  change.question = market.listing->indicators[index].question;
  if (!market.cancelled) change.axis = market.state->withScaleHeld({index, change.status}).axis;
  context.post(market, {.version = market.version + 1, .fact = std::move(change)});
  endOrdersThatCannotFill(context, market);
}

// What a cancellation does to a question that is not final.
IndicatorChanged voidIn(const Market& market) {
  return {.status = Status::final, .isAtPrice = !market.refunds, .resolution = Resolution()};
}

void changeQuestion(const CommandContext& context, const Question& question,
                    const QuestionChanged& change) {
  IndicatorChanged changed{
      .status = change.status, .withdraws = change.withdraws, .resolution = change.resolution};
  if (change.resolution) {
    changed.value = categoryOf(question.terms.answers, *change.resolution);
    changed.isAtPrice = changed.value == kLeftOut;
    changed.price = change.resolution->price;
  }
  context.post({.account = question.creator, .fact = change, .visibility = question.visibility});
  for (const Id id : question.markets) {
    const Market& market = context.books.markets.at(id);
    const std::size_t index = market.listing->indexOf(question.id).value();
    // It is final already in a market that was cancelled.
    if (market.state->roster()[index].isFinal()) continue;
    // One that release 0.1 cancelled may still await this answer, but no further one.
    const bool isVoid = market.cancelled && !change.resolution;
    changeIndicator(context, market, index, isVoid ? voidIn(market) : changed);
  }
}

void closeQuestion(const CommandContext& context, const Question& question) {
  changeQuestion(context, question, {question.id, Status::closed});
}

void finalizeQuestion(const CommandContext& context, const Question& question) {
  changeQuestion(context, question, {question.id, Status::final, question.resolution, context.now});
}

}  // namespace

Category categoryOf(const Answers& answers, const Resolution& resolution) {
  using Kind = Resolution::Kind;
  if (resolution.kind == Kind::notApplicable) return kLeftOut;
  if (resolution.kind == Kind::price) {
    if (isWhole(resolution.price, answers.categories())) return kLeftOut;
    refuseField("outcome", "must give each of the question's answers a probability");
  }
  const bool isYesNo = resolution.kind == Kind::yes || resolution.kind == Kind::no;
  if (answers.isYesNo()) {
    if (!isYesNo) refuseField("outcome", "must be YES, NO or NA for a yes/no question");
    return resolution.kind == Kind::yes ? kYes : kNo;
  }
  if (isYesNo) refuseField("outcome", "must be a value or NA, as this is no yes/no question");
  if (resolution.kind == Kind::value) {
    if (!answers.isBeyondClosedEnd(resolution.value)) return answers.categoryOf(resolution.value);
  } else if (answers.hasLevels()) {
    refuseField("outcome", "must be one of the question's levels, or NA");
  } else if (resolution.kind == Kind::below ? !answers.closedMin : !answers.closedMax) {
    return static_cast<Category>(resolution.kind == Kind::below ? 0 : answers.categories() - 1);
  }
  refuseField("outcome", "lies beyond an end at which the question's range is closed");
}

void checkNewQuestion(const CommandContext& context, const QuestionTerms& terms) {
  checkQuestionText(terms);
  terms.answers.validate();
  checkDeadline("closesAt", terms.closesAt, context.now);
  context.requireUnclaimed(Named::question, context.actor, terms.externalId);
}

void requireProvisional(const Question& question) {
  requireNotFinal(question);
  if (question.status == Status::provisional) return;
  throw Refusal(Fault::conflict, "notResolved", "the question has no resolution");
}

void postToMarketsOf(const CommandContext& context, const Question& question,
                     const MarketEdited& edit) {
  for (const Id id : question.markets) context.post(context.books.markets.at(id), {.fact = edit});
}

bool isOnlyInItsTournament(Books& books, const Question& question) {
  const auto isInside = [&](Id market) {
    return books.markets.at(market).listing->currency == question.tournament;
  };
  return question.tournament != 0 && std::ranges::all_of(question.markets, isInside);
}

void meetDeadline(const CommandContext& context, const Question& question) {
  if (question.status == Status::open) {
    closeQuestion(context, question);
  } else {
    finalizeQuestion(context, question);
  }
}

bool closeMarketsOf(const CommandContext& context, const Tournament& tournament,
                    const std::function<bool()>& goesOn) {
  for (const Id id : tournament.markets) {
    const Market& market = context.books.markets.at(id);
    for (std::size_t index = 0; market.phase == Phase::open && index < market.state->size();
         ++index) {
      if (!market.state->roster()[index].isOpen()) continue;
      if (!goesOn()) return false;
      const Question& question =
          context.books.questions.at(market.listing->indicators[index].question);
      if (question.tournament == tournament.id && isOnlyInItsTournament(context.books, question)) {
        closeQuestion(context, question);
      } else {
        changeIndicator(context, market, index, {.status = Status::closed});
      }
    }
  }
  return true;
}

Id execute(const CommandContext& context, const CreateQuestion& command) {
  if (context.actor != kOperator) context.requireAccount();
  checkNewQuestion(context, command.terms);
  return context.post({.account = context.actor, .fact = QuestionCreated{command.terms}});
}

Id execute(const CommandContext& context, const EditQuestion& command) {
  const Question& question = ownedQuestion(context, command.question, "edit it");
  QuestionTerms terms = question.terms;
  terms.title = command.title.value_or(terms.title);
  terms.criteria = command.criteria.value_or(terms.criteria);
  checkQuestionText(terms);
  if (command.closesAt && *command.closesAt != terms.closesAt) {
    requireStillOpen(question);
    checkDeadline("closesAt", *command.closesAt, context.now);
    terms.closesAt = *command.closesAt;
  }
  const bool rewords = !terms.isWordedAs(question.terms);
  if (!rewords && terms.closesAt == question.terms.closesAt) return question.id;
  requireNotOverruled(context, question);
  context.post({.account = question.creator,
                .fact = QuestionEdited{question.id, std::move(terms)},
                .visibility = question.visibility});
  postToMarketsOf(context, question, {.reworded = rewords ? question.id : 0});
  return question.id;
}

Id execute(const CommandContext& context, const CloseQuestion& command) {
  const Question& question = ownedQuestion(context, command.question, "close it");
  requireStillOpen(question);
  closeQuestion(context, question);
  return question.id;
}

Id execute(const CommandContext& context, const ResolveQuestion& command) {
  const Question& question = ownedQuestion(context, command.question, "resolve it");
  // Giving the same answer again must not put its payouts off. An admin thereby upholds it.
  if (question.resolution == command.resolution) {
    if (context.actsAsAdmin && question.isDisputed()) {
      uphold(context, question);
    } else if (context.actsAsAdmin && !question.resolvedByAdmin) {
      context.post({.account = question.creator,
                    .fact = QuestionChanged{question.id, question.status, question.resolution,
                                            question.finalAt},
                    .visibility = question.visibility});
    }
    return question.id;
  }
  requireMayCorrect(context, question);
  const Status status = context.rules.gracePeriodMs > 0 ? Status::provisional : Status::final;
  changeQuestion(
      context, question,
      {question.id, status, command.resolution, context.now + context.rules.gracePeriodMs, false,
       question.resolution.has_value()});
  return question.id;
}

Id execute(const CommandContext& context, const WithdrawResolution& command) {
  const Question& question = ownedQuestion(context, command.question, "withdraw its resolution");
  requireProvisional(question);
  requireMayCorrect(context, question);
  changeQuestion(context, question, {.question = question.id, .withdraws = true, .corrects = true});
  return question.id;
}

Id execute(const CommandContext& context, const FinalizeQuestion& command) {
  context.requireAdmin("cut a grace period short");
  const Question& question = ownedQuestion(context, command.question, "finalize it");
  requireProvisional(question);
  if (question.isDisputed()) uphold(context, question);
  if (question.status != Status::final) finalizeQuestion(context, question);
  return question.id;
}

Id execute(const CommandContext& context, const CloseMarket& command) {
  const Market& market = context.market(command.market);
  context.requireOwner(market.listing->creator, "the market's creator", "close it");
  for (const ListedIndicator& indicator : market.listing->indicators) {
    const Question& question = context.books.questions.at(indicator.question);
    if (question.status == Status::open &&
        (question.creator == context.actor || context.isAdmin())) {
      closeQuestion(context, ownedQuestion(context, question.id, "close it"));
    }
  }
  return market.id;
}

Id execute(const CommandContext& context, const CancelMarket& command) {
  context.requireAdmin("cancel a market");
  const Market& market = context.market(command.market);
  requireUnsettled(market);
  // Release 0.1 let provisional answers stand in a market that it cancelled, and they still do.
  const bool keepsAnswers = market.cancelled;
  if (!market.cancelled) {
    context.post(market, {.fact = MarketCancelled{market.finalVersion == 0 &&
                                                  market.holdingsInProfit == 0}});
  }
  for (std::size_t index = 0; index < market.state->size(); ++index) {
    const Status status = market.state->roster()[index].status;
    if (status == Status::final || (keepsAnswers && status == Status::provisional)) continue;
    changeIndicator(context, market, index, voidIn(market));
  }
  return market.id;
}

}  // namespace lavex
