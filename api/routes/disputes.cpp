#include <algorithm>

#include "api/routes/answers.h"
#include "engine/exchange/rules.h"

namespace lavex::api {
namespace {

bool mayDispute(Queries& queries, const Question& question, Id account) {
  const auto isHeldIn = [&](Id market) {
    const std::optional<Holding> holding = queries.holding(market, account);
    return holding && dependsOnAnswer(*queries.market(market), *holding, question.id);
  };
  return account != 0 && question.status == Status::provisional &&
         std::ranges::count(question.disputers, account) == 0 &&
         std::ranges::any_of(question.markets, isHeldIn);
}

Reply listDisputes(Call& call) {
  return answer(call, [&call](Queries& queries, json::Writer& out) {
    const Question question = queries.question(call.input.id());
    RecordWriter records(queries, out);
    out.field("mayDispute", mayDispute(queries, question, call.identity.actor));
    writePage(out, queries.disputes(question.id, call.input.page()),
              [&](const Event& event) { records.dispute(event); });
  });
}

Reply disputeAnswer(Call& call) {
  const DisputeAnswer dispute = co_await call.decode([&](const json::Value& body) {
    return DisputeAnswer{call.input.id(), body["reason"].text()};
  });
  co_return co_await executeAndAnswer(call, dispute, answerQuestion);
}

Reply upholdAnswer(Call& call) {
  return executeAndAnswer(call, UpholdAnswer{call.input.id()}, answerQuestion);
}

}  // namespace

Routes disputeRoutes() {
  return {
      {"GET", "/v1/questions/{id}/disputes", Access::anyone, listDisputes, {"limit", "cursor"}},
      {"POST", "/v1/questions/{id}/disputes", Access::trader, disputeAnswer},
      {"POST", "/v1/questions/{id}/uphold", Access::trader, upholdAnswer},
  };
}

}  // namespace lavex::api
