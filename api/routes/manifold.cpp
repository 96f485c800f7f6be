#include <algorithm>

#include "api/manifold/mirror.h"
#include "api/manifold/offers.h"
#include "api/routes/answers.h"
#include "api/wire/ids.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"
#include "engine/core/unicode.h"

namespace lavex::api {
namespace {

struct ManifoldRequest {
  std::optional<std::string> market;
  std::optional<std::string> saved;
  std::optional<std::string> answer;
};

http::Response replyOffers(const Call& call, const manifold::Market& market,
                           const std::optional<std::string>& answer) {
  std::vector<manifold::Offer> offers = manifold::offersOf(market);
  if (answer) {
    std::erase_if(offers, [&](const manifold::Offer& offer) {
      return offer.answer.empty() ||
             (offer.answer != oneLine(*answer) && !offer.terms.source.ends_with(':' + *answer));
    });
    if (offers.empty())
      refuseField("answer", "is neither the text nor the id of one of the market's answers");
  }
  const Time now = call.context.service.now();
  std::vector<IndicatorDraft> drafts;
  for (const manifold::Offer& offer : offers) {
    const manifold::SourceState state = manifold::stateOf(market, offer.terms, now);
    if (state.resolution || state.needsResolver) continue;
    drafts.push_back(
        {.terms = offer.terms, .forecast = manifold::openingForecast(offer.terms, state)});
  }
  if (drafts.empty()) manifold::refuseMarket("has nothing left to resolve");
  if (market.isClosedAt(now)) {
    manifold::refuseMarket("has closed, so its answer may be known and it cannot take bets here");
  }
  return reply([&](json::Writer& out) {
    out.key("items").objects(drafts,
                             [&](const IndicatorDraft& draft) { writeIndicatorDraft(out, draft); });
  });
}

Reply readManifoldMarket(Call& call) {
  const ManifoldRequest request = co_await call.decode([](const json::Value& body) {
    const auto text = &json::Value::text;
    ManifoldRequest given{body.optional("market", text), body.optional("saved", text),
                          body.optional("answer", text)};
    if (given.market.has_value() == given.saved.has_value())
      body.refuse("market", "or saved must be given, but not both");
    return given;
  });
  const auto offer = [&] {
    return replyOffers(call,
                       request.saved ? manifold::readMarket(*request.saved)
                                     : call.context.mirror->lookUp(*request.market),
                       request.answer);
  };
  const Pool pool = request.saved ? Pool::computing : Pool::fetching;
  co_return co_await call.compute(offer, pool);
}

Reply listSources(Call& call) {
  return answer(call, [&call](Queries& queries, json::Writer& out) {
    std::vector<Question> questions = queries.questionsOf(*queries.market(call.input.id()));
    std::erase_if(questions,
                  [](const Question& question) { return question.terms.source.empty(); });
    out.key("items").objects(questions, [&](const Question& question) {
      out.field("questionId", idText(question.id));
      out.field("url", question.terms.sourceUrl);
      const auto seen = call.context.mirror->lastObserved(question);
      if (!seen) return;
      if (seen->state.estimate) writeEstimate(out, *seen->state.estimate);
      out.field("seenAt", seen->at);
      out.field("needsResolver", seen->state.needsResolver && !question.resolution);
    });
  });
}

}  // namespace

Routes manifoldRoutes() {
  return {
      {"POST", "/v1/manifold/indicators", Access::reader, readManifoldMarket},
      {"GET", "/v1/markets/{id}/sources", Access::anyone, listSources},
  };
}

}  // namespace lavex::api
