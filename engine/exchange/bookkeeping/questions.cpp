#include "engine/exchange/bookkeeping/facts.h"

namespace lavex {

void applyFact(Books& books, const Event& event, const QuestionCreated& fact) {
  Question& question = books.questions.add(
      event.createdId(), {event.createdId(), event.account, fact.terms, event.at});
  question.tournament = event.currency;
  question.visibility = event.visibility;
  claimExternalId(books, event, Named::question, event.account, fact.terms.externalId);
}

void applyFact(Books& books, const Event& event, const QuestionEdited& fact) {
  Question& question = books.questions.edit(fact.question);
  if (!fact.terms.isWordedAs(question.terms)) question.rewordedAt = event.at;
  question.terms = fact.terms;
}

void applyFact(Books& books, const Event& event, const QuestionChanged& fact) {
  Question& question = books.questions.edit(fact.question);
  if (question.status == Status::open) question.closedAt = event.at;
  // The end of a grace period leaves the resolution, and who gave it, as they were.
  if (fact.status != Status::final || fact.resolution != question.resolution) {
    question.resolver = fact.resolution ? event.actor : 0;
    question.resolvedAt = fact.resolution ? event.at : 0;
    question.resolvedByAdmin = fact.resolution && event.byAdmin;
  }
  if (fact.status == Status::final || fact.resolution != question.resolution) {
    question.disputers.clear();
    question.heldUntil = 0;
  }
  question.wasCorrected = question.wasCorrected || fact.corrects;
  question.status = fact.status;
  question.resolution = fact.resolution;
  question.finalAt = fact.finalAt;
}

void applyFact(Books& books, const Event& event, const AnswerDisputed& fact) {
  Question& question = books.questions.edit(fact.question);
  question.disputers.push_back(event.account);
  question.heldUntil = fact.heldUntil;
  question.organiserMayRule = fact.organiserMayRule;
}

void applyFact(Books& books, const Event& event, const AnswerUpheld& fact) {
  Question& question = books.questions.edit(fact.question);
  question.heldUntil = 0;
  if (!event.byAdmin) return;
  question.resolver = event.actor;
  question.resolvedByAdmin = true;
}

}  // namespace lavex
