#include "api/routes/answers.h"

namespace lavex::api {
namespace {

template <bool IsUnlisted>
Reply unlistMarket(Call& call) {
  return executeAndAnswer(call, UnlistMarket{call.input.id(), IsUnlisted}, answerMarket);
}

}  // namespace

Routes administrationRoutes() {
  return {
      {"POST", "/v1/markets/{id}/cancel", Access::admin,
       [](Call& call) { return executeAndConfirm(call, CancelMarket{call.input.id()}); }},
      {"POST", "/v1/markets/{id}/unlist", Access::admin, unlistMarket<true>},
      {"POST", "/v1/markets/{id}/relist", Access::admin, unlistMarket<false>},
      {"GET",
       "/v1/admin-log",
       Access::admin,
       [](Call& call) { return answerPage(call, &Queries::adminLog, &RecordWriter::adminAction); },
       {"limit", "cursor"}},
  };
}

}  // namespace lavex::api
