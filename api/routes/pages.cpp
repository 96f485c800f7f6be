#include "api/pages/pages.h"

#include "api/app/call.h"
#include "api/pages/link_preview.h"

// The pages of the web app that say something before its scripts run.
namespace lavex::api {
namespace {

// Nobody is signed in here, so a private market is refused as one that does not exist.
Reply getMarketPage(Call& call) {
  const Settings& settings = call.context.settings;
  if (!settings.membersOnly) {
    try {
      call.identity.payer = call.input.request.client().network;
      call.context.throttles.requests.take(call.identity.payer);
      const MarketPtr market = co_await call.market();
      const std::string preview =
          co_await call.study([&](Queries& queries) { return linkPreview(queries, *market); });
      co_return appWithPreview(preview, settings.webFolder);
    } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the app says what is wrong.
    }
  }
  co_return pageResponse(call.input.request, "/index.html", settings.webFolder);
}

}  // namespace

Routes pageRoutes() {
  return {
      {"GET", "/markets/{id}", Access::page, getMarketPage},
      {"GET", "/markets/{id}/{tab}", Access::page, getMarketPage},
  };
}

}  // namespace lavex::api
