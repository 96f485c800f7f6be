#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/names.h"

namespace lavex::api {
namespace {

void answerOrder(Call& call, Id order) {
  call.answer([order](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).order(queries.order(order));
  });
}

void placeOrder(Call& call) {
  const OrderTerms terms = call.decode([](const json::Value& body) {
    const auto expiresAt = body.find("expiresAt");
    return OrderTerms{body.optional("questionId", readId).value_or(0),
                      body["when"].choice<bool>(kSides), body["threshold"].number(),
                      body["budget"].credits(), expiresAt ? readTime(*expiresAt) : 0};
  });
  executeAndAnswer(call, PlaceOrder{call.id(), terms}, answerOrder);
}

void cancelOrder(Call& call) {
  call.execute(CancelOrder{call.id()}, [&call](const Receipt&) { answerOrder(call, call.id()); });
}

void listMarketOrders(Call& call) {
  const auto fetch = [market = call.id()](Queries& queries, PageRequest) {
    return Page<Order>{queries.market(market)->orders};
  };
  answerPage(call, fetch, &RecordWriter::order);
}

void listMyOrders(Call& call) {
  const auto fetch = [account = call.actor()](Queries& queries, PageRequest page) {
    return queries.ordersOf(account, page);
  };
  answerPage(call, fetch, &RecordWriter::order);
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
