#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"
#include "api/wire/terms.h"

namespace lavex::api {
namespace {

Reply listQuestions(Call& call) {
  const Query& query = call.input.query;
  const QuestionFilter filter{.search = query.text("search"),
                              .creator = query.id("creatorId"),
                              .status = query.choice<Status>("status", kStatuses),
                              .disputed = query.flag("disputed")};
  const auto fetch = [filter, externalId = query.text("externalId"), owner = externalIdOwner(call)](
                         Queries& queries, PageRequest page) {
    if (externalId.empty()) return queries.questions(filter, page);
    return withExternalId(queries, Named::question, owner, externalId, &Queries::question);
  };
  return answerPage(call, fetch, &RecordWriter::question);
}

Reply createQuestion(Call& call) {
  CreateQuestion creation;
  creation.terms = co_await call.decode(readQuestionTerms);
  co_return co_await executeAndAnswer(call, creation, answerQuestion);
}

Reply editQuestion(Call& call) {
  const EditQuestion edit = co_await call.decode([&](const json::Value& body) {
    return EditQuestion{
        call.input.id(), body.optional("title", &json::Value::text),
        body.optional("criteria", &json::Value::text),
        body.optional("closesAt", [](const json::Value& time) { return readTime(time, 0); })};
  });
  co_return co_await executeAndAnswer(call, edit, answerQuestion);
}

Reply listQuestionVersions(Call& call) {
  const auto fetch = [question = call.input.id()](Queries& queries, PageRequest page) {
    return queries.questionVersions(question, page);
  };
  return answerPage(call, fetch, &RecordWriter::questionVersion);
}

Reply resolveQuestion(Call& call) {
  const QuestionTerms terms =
      co_await call.read([&](Queries& queries) { return queries.question(call.input.id()).terms; });
  const ResolveQuestion resolution = co_await call.decode([&](const json::Value& body) {
    return ResolveQuestion{call.input.id(),
                           readResolution(body["outcome"], terms.answers, terms.levels)};
  });
  co_return co_await executeAndAnswer(call, resolution, answerQuestion);
}

template <class Change>
Reply changeQuestion(Call& call) {
  return executeAndAnswer(call, Change{call.input.id()}, answerQuestion);
}

}  // namespace

Routes questionRoutes() {
  return {
      {"GET",
       "/v1/questions",
       Access::anyone,
       listQuestions,
       {"search", "status", "disputed", "creatorId", "externalId", "limit", "cursor"}},
      {"POST", "/v1/questions", Access::trader, createQuestion},
      {"GET", "/v1/questions/{id}", Access::anyone,
       [](Call& call) { return answerQuestion(call, call.input.id()); }},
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
