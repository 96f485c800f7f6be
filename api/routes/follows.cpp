#include "api/routes/answers.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

Reply listTopics(Call& call) {
  return answer(call, [](Queries& queries, json::Writer& out) {
    out.key("items").objects(queries.topics(), [&](const TopicUse& use) {
      out.field("topic", use.topic);
      out.field("marketCount", use.markets);
    });
  });
}

Reply answerFollows(Call& call, Id follower) {
  return answer(call, [follower](Queries& queries, json::Writer& out) {
    const Account account = queries.account(follower);
    out.key("marketIds").array(account.followedMarkets, [&](Id id) { out.value(idText(id)); });
    out.key("topics").array(account.followedTopics);
  });
}

Reply changeFollow(Call& call) {
  const Follow follow = co_await call.decode([](const json::Value& body) {
    return Follow{body.optional("marketId", readId).value_or(0),
                  body.optional("topic", &json::Value::text),
                  !body.optional("following", &json::Value::boolean).value_or(true)};
  });
  co_await call.execute(follow);
  co_return co_await answerFollows(call, call.identity.actor);
}

}  // namespace

Routes followRoutes() {
  return {
      {"GET", "/v1/topics", Access::anyone, listTopics},
      {"GET", "/v1/me/follows", Access::reader,
       [](Call& call) { return answerFollows(call, call.identity.actor); }},
      {"POST", "/v1/me/follows", Access::trader, changeFollow},
  };
}

}  // namespace lavex::api
