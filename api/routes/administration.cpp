#include "api/routes/answers.h"

namespace lavex::api {
namespace {

Reply editAccount(Call& call) {
  const EditAccount edit = co_await call.decode([&](const json::Value& body) {
    return EditAccount{.account = call.input.id(),
                       .admin = body.optional("admin", &json::Value::boolean),
                       .suspended = body.optional("suspended", &json::Value::boolean)};
  });
  // Each entry of the admins' log records a single action.
  if (edit.admin.has_value() == edit.suspended.has_value()) {
    refuseField("suspended", "or admin must be given, and not both");
  }
  co_return co_await executeAndAnswer(call, edit, answerAccount);
}

}  // namespace

Routes administrationRoutes() {
  return {
      {"PATCH", "/v1/accounts/{id}", Access::admin, editAccount},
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
