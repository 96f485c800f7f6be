#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

void listQuestions(Call& call) {
  const Query& query = call.query();
  const QuestionFilter filter{query.text("search"), query.id("creatorId"),
                              query.choice<Status>("status", kStatuses)};
  const auto fetch = [filter, externalId = query.text("externalId"), owner = externalIdOwner(call)](
                         Queries& queries, PageRequest page) {
    if (externalId.empty()) return queries.questions(filter, page);
    return withExternalId(queries, Named::question, owner, externalId, &Queries::question);
  };
  answerPage(call, fetch, &RecordWriter::question);
}

void createQuestion(Call& call) {
  executeAndAnswer(call, CreateQuestion{call.decode(readQuestionTerms)}, answerQuestion);
}

void editQuestion(Call& call) {
  EditQuestion edit = call.decode([&](const json::Value& body) {
    return EditQuestion{
        call.id(), body.optional("title", &json::Value::text),
        body.optional("criteria", &json::Value::text),
        body.optional("closesAt", [](const json::Value& time) { return readTime(time, 0); })};
  });
  executeAndAnswer(call, std::move(edit), answerQuestion);
}

void listQuestionVersions(Call& call) {
  const auto fetch = [question = call.id()](Queries& queries, PageRequest page) {
    return queries.questionVersions(question, page);
  };
  answerPage(call, fetch, &RecordWriter::questionVersion);
}

void resolveQuestion(Call& call) {
  call.read([&call](Queries& queries) {
    const QuestionTerms terms = queries.question(call.id()).terms;
    const Resolution resolution = call.decode([&](const json::Value& body) {
      return readResolution(body["outcome"], terms.answers, terms.levels);
    });
    executeAndAnswer(call, ResolveQuestion{call.id(), resolution}, answerQuestion);
  });
}

template <class Change>
void changeQuestion(Call& call) {
  executeAndAnswer(call, Change{call.id()}, answerQuestion);
}

}  // namespace

Routes questionRoutes() {
  return {
      {"GET",
       "/v1/questions",
       Access::anyone,
       listQuestions,
       {"search", "status", "creatorId", "externalId", "limit", "cursor"}},
      {"POST", "/v1/questions", Access::trader, createQuestion},
      {"GET", "/v1/questions/{id}", Access::anyone,
       [](Call& call) { answerQuestion(call, call.id()); }},
      {"PATCH", "/v1/questions/{id}", Access::trader, editQuestion},
      {"GET",
       "/v1/questions/{id}/versions",
       Access::anyone,
       listQuestionVersions,
       {"limit", "cursor"}},
      {"POST", "/v1/questions/{id}/close", Access::trader, changeQuestion<CloseQuestion>},
      {"POST", "/v1/questions/{id}/resolve", Access::trader, resolveQuestion},
      {"POST", "/v1/questions/{id}/withdraw", Access::trader, changeQuestion<WithdrawResolution>},
      {"POST", "/v1/questions/{id}/finalize", Access::admin, changeQuestion<FinalizeQuestion>},
  };
}

}  // namespace lavex::api
