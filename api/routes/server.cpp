#include "api/app/call.h"
#include "api/app/metrics.h"
#include "api/http/errors.h"
#include "api/pages/pages.h"
#include "api/stream/hub.h"

namespace lavex::api {
namespace {

void getServer(Call& call) {
  const Context& context = call.context;
  call.reply([&](json::Writer& out) {
    out.field("version", LAVEX_VERSION);
    out.field("now", context.service.now());
    out.field("grant", context.service.rules().signUpGrant);
    out.field("graceSeconds", static_cast<double>(context.service.rules().gracePeriodMs) / 1000);
    out.field("guests", context.settings.guests);
    out.field("invitationRequired", context.settings.invitationRequired);
    out.field("membersOnly", context.settings.membersOnly);
    out.field("manifold", !context.settings.manifoldUrl.empty());
  });
}

void getHealth(Call& call) {
  call.context.service.checkHealth(
      [self = call.shared_from_this()](const std::exception_ptr& error) {
        error ? self->respond(errorResponse(error, "GET /healthz")) : self->replyDone();
      });
}

void getMetrics(Call& call) {
  // No address proves that a caller is local: a proxy on this machine may add no header.
  call.require(Access::reader);
  const Account& account = call.caller()->account;
  if (!account.admin || account.suspended) refuseForbidden("only an admin may read the metrics");
  const Context& context = call.context;
  call.respond({.body = context.metrics->render(context.service.stats(), context.hub->clients()),
                .contentType = "text/plain; version=0.0.4"});
}

void openStream(Call& call) {
  if (!call.request().wantsWebSocket()) {
    throw Refusal(Fault::invalid, "badHttp", "this route is a WebSocket");
  }
  Hub::Client client{.account = call.actor(), .payer = call.payer(), .viewer = call.viewer()};
  if (const Caller* caller = call.caller()) {
    client.credential = caller->credential.id;
    client.owner = caller->account.id;
    client.isSuspended = call.isSuspended();
  }
  const auto connect = [hub = call.context.hub, client](const ChannelPtr& channel) {
    return hub->connect(channel, client);
  };
  call.respond({.status = 101, .upgrade = connect});
}

std::function<void(Call&)> embeddedFile(std::string_view path) {
  return [path](Call& call) { call.respond(pageResponse(call.request(), path)); };
}

}  // namespace

Routes serverRoutes() {
  return {
      {"GET", "/healthz", Access::probe, getHealth},
      {"GET", "/metrics", Access::outsider, getMetrics},
      {"GET", "/v1/server", Access::outsider, getServer},
      {"GET", "/v1/stream", Access::anyone, openStream},
      {"GET", "/v1/openapi.json", Access::outsider, embeddedFile("/v1/openapi.json")},
      {"GET", "/v1/reference", Access::outsider, embeddedFile("/v1/reference.html")},
  };
}

}  // namespace lavex::api
