#include "api/routes/answers.h"

#include "api/wire/ids.h"
#include "api/wire/views.h"

namespace lavex::api {
namespace {

// A question's page shows its price in this many of its newest markets.
constexpr std::size_t kMarketsShownMax = 50;

}  // namespace

void answerAccount(Call& call, Id account) {
  call.answer([account](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).account(queries.account(account));
  });
}

void answerMarket(Call& call, Id market) {
  call.answer([market](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).market(*queries.market(market));
  });
}

void answerQuestion(Call& call, Id id) {
  call.answer([id, priced = call.request().method() == "GET"](Queries& queries, json::Writer& out) {
    const Question question = queries.question(id);
    RecordWriter(queries, out).question(question);
    if (!priced) return;
    const std::span markets(question.markets);
    out.key("markets").objects(
        markets.last(std::min(markets.size(), kMarketsShownMax)), [&](Id marketId) {
          const MarketPtr market = queries.market(marketId);
          out.field("marketId", idText(marketId));
          out.field("title", market->listing->text.title);
          const View view = market->state->view(Detail::prices);
          writeEstimate(out, view.indicators[market->listing->indexOf(id).value()].estimate);
        });
  });
}

void executeAndAnswer(Call& call, Command command, void (*answer)(Call&, Id)) {
  call.execute(std::move(command),
               [&call, answer](const Receipt& receipt) { answer(call, receipt.subject); });
}

void executeAndConfirm(Call& call, Command command) {
  call.execute(std::move(command), [&call](const Receipt&) { call.replyDone(); });
}

Id externalIdOwner(const Call& call) {
  const Id creator = call.query().id("creatorId");
  return creator != 0 ? creator : call.actor();
}

}  // namespace lavex::api
