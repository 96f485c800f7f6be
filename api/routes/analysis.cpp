#include "api/wire/analysis.h"

#include "api/app/call.h"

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

}  // namespace

Routes analysisRoutes() {
  Routes routes;
  for (const Analysis& analysis : kAnalyses) {
    routes.push_back({analysis.takesInput ? "POST" : "GET",
                      "/v1/markets/{id}/" + std::string(analysis.name), Access::anyone,
                      [&analysis](Call& call) { analyse(call, analysis); }});
  }
  return routes;
}

}  // namespace lavex::api
