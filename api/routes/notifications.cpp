#include "api/routes/answers.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

Reply listNotifications(Call& call) {
  return answer(call, [&call](Queries& queries, json::Writer& out) {
    const Account account = queries.account(call.identity.actor);
    RecordWriter records(queries, out);
    out.field("unreadCount", queries.unreadNotifications(account));
    writePage(out, queries.notifications(account.id, call.input.page()),
              [&](const Notification& one) {
                records.notification(one);
                out.field("read", one.event.seq <= account.notificationsRead);
              });
  });
}

Reply readNotifications(Call& call) {
  const Seq through = co_await call.decode(
      [](const json::Value& body) { return Seq(readId(body["through"]).value()); });
  co_return co_await executeAndConfirm(call, ReadNotifications{through});
}

}  // namespace

Routes notificationRoutes() {
  return {
      {"GET", "/v1/me/notifications", Access::reader, listNotifications, {"limit", "cursor"}},
      {"POST", "/v1/me/notifications/read", Access::trader, readNotifications},
  };
}

}  // namespace lavex::api
