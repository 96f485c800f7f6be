#include "api/routes/answers.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

Reply listComments(Call& call) {
  const auto fetch = [market = call.input.id()](Queries& queries, PageRequest page) {
    return queries.comments(queries.market(market)->id, page);
  };
  return answerPage(call, fetch, [&call](RecordWriter& records, const Comment& comment) {
    records.comment(comment, call.identity.viewer.seesAll());
  });
}

Reply answerComment(Call& call, Id comment) {
  return answer(call, [comment](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).comment(queries.comment(comment), false);
  });
}

Reply postComment(Call& call) {
  const PostComment comment = co_await call.decode([&](const json::Value& body) {
    const auto bet = body.find("betVersion");
    return PostComment{call.input.id(), body["text"].text(),
                       body.optional("parentId", readId).value_or(0),
                       Version(bet ? bet->integer(1) : 0)};
  });
  call.context.throttles.comments.take(idText(call.identity.actor));
  if (comment.bet != 0) {
    const bool isOwnBet = co_await call.read([&](Queries& queries) {
      const std::vector<Moment> made =
          queries.history(queries.market(comment.market)->id, {comment.bet.value(), 1}).items;
      return !made.empty() && made[0].event.is<Traded>() &&
             made[0].event.account == call.identity.actor;
    });
    if (!isOwnBet) refuseField("betVersion", "must be the version that one of your own bets made");
  }
  co_return co_await executeAndAnswer(call, comment, answerComment);
}

}  // namespace

Routes commentRoutes() {
  return {
      {"GET", "/v1/markets/{id}/comments", Access::anyone, listComments, {"limit", "cursor"}},
      {"POST", "/v1/markets/{id}/comments", Access::trader, postComment},
      {"DELETE", "/v1/comments/{id}", Access::trader,
       [](Call& call) { return executeAndConfirm(call, HideComment{call.input.id()}); }},
  };
}

}  // namespace lavex::api
