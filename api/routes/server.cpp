#include "api/app/admission.h"
#include "api/app/metrics.h"
#include "api/http/errors.h"
#include "api/pages/pages.h"
#include "api/stream/hub.h"

namespace lavex::api {
namespace {

Reply getServer(Call& call) {
  const Context& context = call.context;
  co_return reply([&](json::Writer& out) {
    out.field("version", LAVEX_VERSION);
    out.field("now", context.service.now());
    out.field("grant", context.service.rules().signUpGrant);
    out.field("graceSeconds", static_cast<double>(context.service.rules().gracePeriodMs) / 1000);
    out.field("disputeHoldSeconds",
              static_cast<double>(context.service.rules().disputeHoldMs) / 1000);
    out.field("textQuotaBytes", context.service.rules().textQuotaBytes);
    out.field("guests", context.settings.guests);
    out.field("invitationRequired", context.settings.invitationRequired);
    out.field("membersOnly", context.settings.membersOnly);
    out.field("manifold", !context.settings.manifoldUrl.empty());
    if (context.oidcProvider) out.field("oidcName", context.settings.oidc.name);
  });
}

Reply getHealth(Call& call) {
  const auto check = [&](Done<Nothing> done) {
    call.context.service.checkHealth(reportingTo(std::move(done)));
  };
  co_await Completion<Nothing>(call, check);
  co_return replyDone();
}

Reply getMetrics(Call& call) {
  // No address proves that a caller is local: a proxy on this machine may add no header.
  require(call, Access::reader);
  const Account& account = call.identity.caller->account;
  if (!account.admin || account.suspended) refuseForbidden("only an admin may read the metrics");
  const Context& context = call.context;
  co_return {.body = context.metrics->render(context.service.stats(), context.hub->clients()),
             .contentType = "text/plain; version=0.0.4"};
}

Reply openStream(Call& call) {
  if (!call.input.request.wantsWebSocket()) {
    throw Refusal(Fault::invalid, "badHttp", "this route is a WebSocket");
  }
  Hub::Client client{
      .account = call.identity.actor, .payer = call.identity.payer, .viewer = call.identity.viewer};
  if (const CallerPtr& caller = call.identity.caller) {
    client.credential = caller->credential.id;
    client.expiresAt = caller->credential.terms.expiresAt;
    client.owner = caller->account.id;
    client.isSuspended = call.identity.isSuspended;
    client.isPlatform = call.identity.isPlatform();
  }
  const auto connect = [hub = call.context.hub, client](const ChannelPtr& channel) {
    return hub->connect(channel, client);
  };
  co_return {.status = 101, .upgrade = connect};
}

Reply sendEmbedded(Call& call, std::string_view path) {
  co_return pageResponse(call.input.request, path);
}

}  // namespace

Routes serverRoutes() {
  return {
      {"GET", "/healthz", Access::probe, getHealth},
      {"GET", "/metrics", Access::outsider, getMetrics},
      {"GET", "/v1/server", Access::outsider, getServer},
      {"GET", "/v1/stream", Access::anyone, openStream},
      {"GET", "/v1/openapi.json", Access::outsider,
       [](Call& call) { return sendEmbedded(call, "/v1/openapi.json"); }},
      {"GET", "/v1/reference", Access::outsider,
       [](Call& call) { return sendEmbedded(call, "/v1/reference.html"); }},
  };
}

}  // namespace lavex::api
