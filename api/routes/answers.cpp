#include "api/routes/answers.h"

#include "api/wire/ids.h"
#include "api/wire/views.h"

namespace lavex::api {
namespace {

// A question's page shows its price in this many of its newest markets.
constexpr std::size_t kMarketsShownMax = 50;

}  // namespace

Reply answerAccount(Call& call, Id account) {
  return answer(call, [account](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).account(queries.account(account));
  });
}

Reply answerMarket(Call& call, Id market) {
  return answer(call, [market](Queries& queries, json::Writer& out) {
    RecordWriter(queries, out).market(*queries.market(market));
  });
}

Reply answerQuestion(Call& call, Id id) {
  return answer(call, [id, priced = call.input.request.method() == "GET"](Queries& queries,
                                                                          json::Writer& out) {
    const Question question = queries.question(id);
    RecordWriter(queries, out).question(question);
    if (!priced) return;
    const std::span ids(question.markets);
    std::vector<MarketPtr> markets;
    for (const Id marketId : ids.last(std::min(ids.size(), kMarketsShownMax))) {
      MarketPtr market = queries.market(marketId);
      if (!market->listing->unlisted) markets.push_back(std::move(market));
    }
    out.key("markets").objects(markets, [&](const MarketPtr& market) {
      out.field("marketId", idText(market->id));
      out.field("title", market->listing->text.title);
      const View view = market->state->view(Detail::prices);
      writeEstimate(out, view.indicators[market->listing->indexOf(id).value()].estimate);
    });
  });
}

// NOLINTBEGIN(performance-unnecessary-value-param): a coroutine must own its arguments.
Reply executeAndAnswer(Call& call, Command command, Reply (*answerWith)(Call&, Id)) {
  const Receipt receipt = co_await call.execute(command);
  co_return co_await answerWith(call, receipt.subject);
}

Reply executeAndConfirm(Call& call, Command command) {
  co_await call.execute(command);
  co_return replyDone();
}
// NOLINTEND(performance-unnecessary-value-param)

Id externalIdOwner(const Call& call) {
  const Id creator = call.input.query.id("creatorId");
  return creator != 0 ? creator : call.identity.actor;
}

}  // namespace lavex::api
