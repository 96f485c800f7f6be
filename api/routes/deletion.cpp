#include <set>

#include "api/routes/passwords.h"
#include "api/routes/sessions.h"

// Deleting one's account.
namespace lavex::api {
namespace {

DeleteAccount deletionOf(Queries& queries, Id account) {
  std::set<Id> markets;
  PageRequest page{0, kPageSizeMax};
  do {
    const Page<Order> orders = queries.ordersOf(account, page);
    for (const Order& order : orders.items) {
      if (order.status == OrderStatus::open) markets.insert(order.market);
    }
    page.cursor = orders.next;
  } while (page.cursor != 0);
  return {account, {markets.begin(), markets.end()}};
}

Reply deleteAccount(Call& call) {
  const std::string password = co_await call.decode(readCurrentPassword);
  const Account account = co_await confirmedAccount(call, password);
  const auto prepare = [&](Queries& queries) { return deletionOf(queries, account.id); };
  const DeleteAccount deletion = co_await call.study(prepare);
  // A repeat has nobody to sign in as, so no idempotency key is kept.
  const Request write{
      .actor = account.id, .command = deletion, .passwordHash = account.passwordHash};
  co_await call.execute(write);

  // A bot of the account's may have placed orders in the meantime.
  const DeleteAccount rest = co_await call.study(prepare);
  if (!rest.markets.empty()) {
    const Request sweep{kOperator, rest};
    co_await call.execute(sweep);
  }
  http::Response response = replyDone();
  if (call.input.isFromPage()) setSessionCookie(call, response, {});
  co_return response;
}

}  // namespace

Routes deletionRoutes() { return {{"POST", "/v1/me/delete", Access::trader, deleteAccount}}; }

}  // namespace lavex::api
