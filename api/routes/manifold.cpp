#include <algorithm>

#include "api/app/call.h"
#include "api/manifold/mirror.h"
#include "api/wire/ids.h"
#include "api/wire/terms.h"
#include "api/wire/views.h"

namespace lavex::api {
namespace {

struct ManifoldRequest {
  std::optional<std::string> market;
  std::optional<std::string> saved;
  std::optional<std::string> answer;
};

void replyOffers(Call& call, std::vector<manifold::Offer> offers,
                 const std::optional<std::string>& answer) {
  if (answer) {
    std::erase_if(offers, [&](const manifold::Offer& offer) {
      return offer.answer.empty() ||
             (offer.answer != *answer && !offer.terms.source.ends_with(':' + *answer));
    });
    if (offers.empty())
      refuseField("answer", "is neither the text nor the id of one of the market's answers");
  }
  std::erase_if(
      offers, [](const manifold::Offer& offer) { return offer.resolution || offer.needsResolver; });
  if (offers.empty()) {
    throw Refusal(Fault::invalid, "unusableManifoldMarket",
                  "the Manifold market has nothing left to resolve");
  }
  call.reply([&](json::Writer& out) {
    out.key("items").objects(offers, [&](const manifold::Offer& offer) {
      IndicatorDraft draft{.terms = offer.terms, .forecast = {offer.estimate}};
      if (draft.terms.closesAt <= call.context.service.now()) draft.terms.closesAt = 0;
      writeIndicatorDraft(out, draft);
    });
  });
}

void readManifoldMarket(Call& call) {
  const auto request = call.decode([](const json::Value& body) {
    const auto text = &json::Value::text;
    ManifoldRequest given{body.optional("market", text), body.optional("saved", text),
                          body.optional("answer", text)};
    if (given.market.has_value() == given.saved.has_value())
      body.refuse("market", "or saved must be given, but not both");
    return given;
  });
  Mirror& mirror = *call.context.mirror;
  call.computeOn(request.saved ? call.context.workers : mirror.workers, [&call, &mirror, request] {
    replyOffers(call,
                request.saved ? manifold::offersIn(*request.saved) : mirror.lookUp(*request.market),
                request.answer);
  });
}

void listSources(Call& call) {
  call.answer([&call](Queries& queries, json::Writer& out) {
    std::vector<Question> questions = queries.questionsOf(*queries.market(call.id()));
    std::erase_if(questions,
                  [](const Question& question) { return question.terms.source.empty(); });
    out.key("items").objects(questions, [&](const Question& question) {
      out.field("questionId", idText(question.id));
      out.field("url", question.terms.sourceUrl);
      const auto seen = call.context.mirror->sighting(question.terms.source);
      if (!seen) return;
      writeEstimate(out, seen->estimate);
      out.field("seenAt", seen->at);
      out.field("needsResolver", seen->needsResolver && !question.resolution);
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
