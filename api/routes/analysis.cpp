#include "api/wire/analysis.h"

#include "api/app/call.h"
#include "api/wire/moves.h"

namespace lavex::api {
namespace {

// Moves the subject on by the body's bet, if it has one.
void supposeBet(const json::Value& body, const Market& market, Subject& subject) {
  if (body.find("move")) subject.state = priceBet(market, readBet(body, subject)).after;
}

void analyse(Call& call, const Analysis& analysis) {
  call.withMarket([&call, &analysis](const MarketPtr& market) {
    call.compute([&call, &analysis, market] {
      Subject subject(*market);
      call.reply(call.decode([&](const json::Value& body) {
        if (analysis.takesInput) supposeBet(body, *market, subject);
        return analysis.read(body, subject);
      }));
    });
  });
}

void getHeadlines(Call& call) {
  call.withMarket([&call](const MarketPtr& market) {
    call.compute([&call, market] {
      Subject subject(*market);
      call.reply(call.decode([&](const json::Value& body) {
        supposeBet(body, *market, subject);
        return Report([&](json::Writer& out) { writeHeadlines(out, subject); });
      }));
    });
  });
}

}  // namespace

Routes analysisRoutes() {
  Routes routes{{"POST", "/v1/markets/{id}/headlines", Access::anyone, getHeadlines}};
  for (const Analysis& analysis : kAnalyses) {
    routes.push_back({analysis.takesInput ? "POST" : "GET",
                      "/v1/markets/{id}/" + std::string(analysis.name), Access::anyone,
                      [&analysis](Call& call) { analyse(call, analysis); }});
  }
  return routes;
}

}  // namespace lavex::api
