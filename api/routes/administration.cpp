#include "api/routes/answers.h"

namespace lavex::api {

Routes administrationRoutes() {
  return {
      {"POST", "/v1/markets/{id}/cancel", Access::admin,
       [](Call& call) { return executeAndConfirm(call, CancelMarket{call.input.id()}); }},
      {"GET",
       "/v1/admin-log",
       Access::admin,
       [](Call& call) { return answerPage(call, &Queries::adminLog, &RecordWriter::adminAction); },
       {"limit", "cursor"}},
  };
}

}  // namespace lavex::api
