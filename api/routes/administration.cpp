#include "api/routes/answers.h"

namespace lavex::api {
namespace {

void editAccount(Call& call) {
  EditAccount edit = call.decode([&](const json::Value& body) {
    return EditAccount{.account = call.id(),
                       .admin = body.optional("admin", &json::Value::boolean),
                       .suspended = body.optional("suspended", &json::Value::boolean)};
  });
  // One line of the log tells of one action.
  if (edit.admin.has_value() == edit.suspended.has_value()) {
    refuseField("suspended", "or admin must be given, and not both");
  }
  executeAndAnswer(call, std::move(edit), answerAccount);
}

}  // namespace

Routes administrationRoutes() {
  return {
      {"PATCH", "/v1/accounts/{id}", Access::admin, editAccount},
      {"POST", "/v1/markets/{id}/cancel", Access::admin,
       [](Call& call) { executeAndConfirm(call, CancelMarket{call.id()}); }},
      {"GET",
       "/v1/admin-log",
       Access::admin,
       [](Call& call) { answerPage(call, &Queries::adminLog, &RecordWriter::adminAction); },
       {"limit", "cursor"}},
  };
}

}  // namespace lavex::api
