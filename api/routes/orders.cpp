#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"

namespace lavex::api {
namespace {

Reply answerOrder(Call& call, Id order) {
  return answer(call, [order](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).order(queries.order(order));
  });
}

Reply placeOrder(Call& call) {
  const OrderTerms terms = co_await call.decode([](const json::Value& body) {
    const auto expiresAt = body.find("expiresAt");
    return OrderTerms{body.optional("questionId", readId).value_or(0),
                      body["when"].choice<bool>(kSides), body["threshold"].number(),
                      body["budget"].credits(), expiresAt ? readTime(*expiresAt) : 0};
  });
  co_return co_await executeAndAnswer(call, PlaceOrder{call.input.id(), terms}, answerOrder);
}

Reply cancelOrder(Call& call) {
  co_await call.execute(CancelOrder{call.input.id()});
  co_return co_await answerOrder(call, call.input.id());
}

Reply listMarketOrders(Call& call) {
  const auto fetch = [market = call.input.id()](Queries& queries, PageRequest) {
    return Page<Order>{queries.market(market)->orders};
  };
  return answerPage(call, fetch, &RecordWriter::order);
}

Reply listMyOrders(Call& call) {
  const auto fetch = [account = call.identity.actor](Queries& queries, PageRequest page) {
    return queries.ordersOf(account, page);
  };
  return answerPage(call, fetch, &RecordWriter::order);
}

}  // namespace

Routes orderRoutes() {
  return {
      {"GET", "/v1/markets/{id}/orders", Access::anyone, listMarketOrders},
      {"POST", "/v1/markets/{id}/orders", Access::trader, placeOrder},
      {"DELETE", "/v1/orders/{id}", Access::trader, cancelOrder},
      {"GET", "/v1/me/orders", Access::reader, listMyOrders, {"limit", "cursor"}},
  };
}

}  // namespace lavex::api
