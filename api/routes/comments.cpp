#include "api/routes/answers.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

void listComments(Call& call) {
  const auto fetch = [market = call.id()](Queries& queries, PageRequest page) {
    return queries.comments(queries.market(market)->id, page);
  };
  answerPage(call, fetch, [&call](RecordWriter& records, const Comment& comment) {
    records.comment(comment, call.viewer().seesAll());
  });
}

void answerComment(Call& call, Id comment) {
  call.answer([comment](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).comment(queries.comment(comment), false);
  });
}

void postComment(Call& call) {
  const PostComment comment = call.decode([&](const json::Value& body) {
    const auto bet = body.find("betVersion");
    return PostComment{call.id(), body["text"].text(),
                       body.optional("parentId", readId).value_or(0),
                       Version(bet ? bet->integer(1) : 0)};
  });
  call.context.throttles.comments.take(idText(call.actor()));
  if (comment.bet == 0) return executeAndAnswer(call, comment, answerComment);
  call.read([&call, comment](Queries& queries) {
    const std::vector<Moment> made =
        queries.history(queries.market(comment.market)->id, {comment.bet.value(), 1}).items;
    if (made.empty() || !made[0].event.is<Traded>() || made[0].event.account != call.actor()) {
      refuseField("betVersion", "must be the version that one of your own bets made");
    }
    executeAndAnswer(call, comment, answerComment);
  });
}

}  // namespace

Routes commentRoutes() {
  return {
      {"GET", "/v1/markets/{id}/comments", Access::anyone, listComments, {"limit", "cursor"}},
      {"POST", "/v1/markets/{id}/comments", Access::trader, postComment},
      {"DELETE", "/v1/comments/{id}", Access::trader,
       [](Call& call) { executeAndConfirm(call, HideComment{call.id()}); }},
  };
}

}  // namespace lavex::api
