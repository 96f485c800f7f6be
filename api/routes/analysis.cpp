#include "api/wire/analysis.h"

#include "api/app/call.h"
#include "api/wire/moves.h"

namespace lavex::api {
namespace {

// If the body has a bet, the analysis is of the state that it would leave.
void supposeBet(const json::Value& body, const Market& market, Subject& subject) {
  if (body.find("move")) subject.state = priceBet(market, readBet(body, subject)).after;
}

Reply analyse(Call& call, const Analysis& analysis) {
  const MarketPtr market = co_await call.market();
  co_return co_await call.compute([&] {
    Subject subject(*market);
    return reply(call.input.decode([&](const json::Value& body) {
      if (analysis.takesInput) supposeBet(body, *market, subject);
      return analysis.read(body, subject);
    }));
  });
}

Reply getHeadlines(Call& call) {
  const MarketPtr market = co_await call.market();
  co_return co_await call.compute([&] {
    Subject subject(*market);
    return reply(call.input.decode([&](const json::Value& body) {
      supposeBet(body, *market, subject);
      return Report([&](json::Writer& out) { writeHeadlines(out, subject); });
    }));
  });
}

}  // namespace

Routes analysisRoutes() {
  Routes routes{{"POST", "/v1/markets/{id}/headlines", Access::anyone, getHeadlines}};
  for (const Analysis& analysis : kAnalyses) {
    routes.push_back({analysis.takesInput ? "POST" : "GET",
                      "/v1/markets/{id}/" + std::string(analysis.name), Access::anyone,
                      [&analysis](Call& call) { return analyse(call, analysis); }});
  }
  return routes;
}

}  // namespace lavex::api
