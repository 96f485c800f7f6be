#include "api/wire/analysis.h"

#include "api/app/call.h"
#include "api/wire/moves.h"

namespace lavex::api {
namespace {

void analyse(Call& call, const Analysis& analysis) {
  call.withMarket([&call, &analysis](const MarketPtr& market) {
    call.compute([&call, &analysis, market] {
      const Subject subject(*market);
      call.reply(
          call.decode([&](const json::Value& body) { return analysis.read(body, subject); }));
    });
  });
}

void getHeadlines(Call& call) {
  call.withMarket([&call](const MarketPtr& market) {
    call.compute([&call, market] {
      Subject subject(*market);
      const std::optional<PlaceBet> bet = call.decode([&](const json::Value& body) {
        return body.find("move") ? std::optional(readBet(body, subject)) : std::nullopt;
      });
      if (bet) subject.state = priceBet(*market, *bet).after;
      call.reply([&](json::Writer& out) { writeHeadlines(out, subject); });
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
