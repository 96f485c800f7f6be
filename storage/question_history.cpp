#include "storage/question_history.h"

#include <utility>

#include "storage/paging.h"
#include "storage/queries.h"
#include "storage/rows.h"

namespace lavex {
namespace {

using rows::QuestionAspect;

// Newest first, from `top` down.
std::vector<Event> eventsOfQuestion(sql::Connection& connection, Id question, QuestionAspect aspect,
                                    Seq top, std::int64_t count) {
  return selectAll<Event>(connection,
                          "SELECT payload FROM question_events JOIN events USING (seq)"
                          " WHERE question = $1 AND aspect = $2 AND seq <= $3"
                          " ORDER BY seq DESC LIMIT $4",
                          {question, static_cast<std::int64_t>(aspect), top, count});
}

}  // namespace

void rows::indexByQuestion(sql::Connection& connection, const Event& event) {
  const auto add = [&](Id question, QuestionAspect aspect) {
    connection.run("INSERT INTO question_events VALUES ($1, $2, $3)",
                   {question, static_cast<std::int64_t>(aspect), event.seq});
  };
  if (event.is<QuestionCreated>()) add(event.createdId(), QuestionAspect::terms);
  if (const auto* edit = event.as<QuestionEdited>()) add(edit->question, QuestionAspect::terms);
  if (const auto* change = event.as<QuestionChanged>()) {
    add(change->question, QuestionAspect::status);
  }
  if (const auto* dispute = event.as<AnswerDisputed>()) {
    add(dispute->question, QuestionAspect::disputes);
  }
}

Page<QuestionVersion> Queries::questionVersions(Id id, PageRequest page) {
  question(id);
  std::vector<QuestionVersion> versions;
  for (const Event& event :
       eventsOfQuestion(*connection_, id, QuestionAspect::terms, Seq(topOf(page)), rowsFor(page))) {
    const auto* edit = event.as<QuestionEdited>();
    versions.push_back({event.seq, event.at, event.actor,
                        edit != nullptr ? edit->terms : event.as<QuestionCreated>()->terms});
  }
  return pageOf(std::move(versions), page, &QuestionVersion::seq);
}

QuestionTerms Queries::termsAt(Id question, Seq seq) {
  return questionVersions(question, {seq.value(), 1}).items.at(0).terms;
}

std::vector<QuestionChanged> Queries::statusChanges(Id id, Seq through, std::int64_t count) {
  question(id);
  std::vector<QuestionChanged> changes;
  for (const Event& event :
       eventsOfQuestion(*connection_, id, QuestionAspect::status, through, count)) {
    changes.push_back(*event.as<QuestionChanged>());
  }
  return changes;
}

Page<Event> Queries::disputes(Id id, PageRequest page) {
  question(id);
  return pageOf(
      eventsOfQuestion(*connection_, id, QuestionAspect::disputes, Seq(topOf(page)), rowsFor(page)),
      page, &Event::seq);
}

}  // namespace lavex
