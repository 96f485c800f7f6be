#include "api/routes/answers.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

void listNotifications(Call& call) {
  call.answer([&call](Queries& queries, json::Writer& out) {
    const Account account = queries.account(call.actor());
    RecordWriter records(queries, out);
    out.field("unreadCount", queries.unreadNotifications(account));
    writePage(out, queries.notifications(account.id, call.page()), [&](const Notification& one) {
      records.notification(one);
      out.field("read", one.event.seq <= account.notificationsRead);
    });
  });
}

void readNotifications(Call& call) {
  const Seq through =
      call.decode([](const json::Value& body) { return Seq(readId(body["through"]).value()); });
  executeAndConfirm(call, ReadNotifications{through});
}

}  // namespace

Routes notificationRoutes() {
  return {
      {"GET", "/v1/me/notifications", Access::reader, listNotifications, {"limit", "cursor"}},
      {"POST", "/v1/me/notifications/read", Access::trader, readNotifications},
  };
}

}  // namespace lavex::api
