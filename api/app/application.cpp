#include "api/app/application.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/app/call.h"
#include "api/app/metrics.h"
#include "api/guard/secrets.h"
#include "api/http/errors.h"
#include "api/manifold/mirror.h"
#include "api/oidc/provider.h"
#include "api/pages/pages.h"
#include "api/stream/hub.h"
#include "api/stream/webhook_sender.h"

namespace lavex::api {
namespace {

// Whether `path` fits `pattern`. `values` gets the segments that stand for its braces.
bool matches(std::string_view pattern, std::string_view path,
             std::vector<std::string_view>& values) {
  values.clear();
  while (true) {
    const std::size_t brace = pattern.find('{');
    if (brace == std::string_view::npos) return pattern == path;
    if (!path.starts_with(pattern.substr(0, brace))) return false;
    path.remove_prefix(brace);
    values.push_back(path.substr(0, path.find('/')));
    path.remove_prefix(values.back().size());
    pattern.remove_prefix(pattern.find('}') + 1);
  }
}

// A browser asks this before it sends JSON to another site. No header that signs in is allowed.
http::Response preflightResponse() {
  return {.status = 204,
          .headers = {{"Access-Control-Allow-Origin", "*"},
                      {"Access-Control-Allow-Headers", "Content-Type"},
                      {"Access-Control-Max-Age", "86400"}}};
}

http::Response unrouted(const Routes& routes, std::string_view path) {
  std::vector<std::string_view> methods;
  std::vector<std::string_view> values;
  for (const Route& route : routes) {
    if (matches(route.path, path, values)) methods.push_back(route.method);
  }
  if (methods.empty()) {
    return refusalResponse({Fault::notFound, "notFound", "no such route; see /v1/reference"});
  }
  const std::string allowed = fmt::format("{}", fmt::join(methods, ", "));
  http::Response response =
      refusalResponse({Fault::invalid, "methodNotAllowed", "this route takes " + allowed});
  response.status = 405;
  response.headers.emplace_back("Allow", allowed);
  return response;
}

}  // namespace

Context::Context(Service& exchange, Settings chosen)
    : service(exchange),
      settings(std::move(chosen)),
      throttles(settings.rateLimits, settings.computeSecondsPerMinute),
      metrics(std::make_unique<Metrics>()),
      hub(Hub::start(exchange, throttles.computing)),
      mirror(
          std::make_unique<Mirror>(exchange, settings.manifoldUrl, settings.manifoldPollSeconds)),
      webhooks(WebhookSender::start(exchange)) {
  if (!settings.oidc.issuer.empty()) oidcProvider = std::make_unique<oidc::Provider>(settings.oidc);
}

Context::~Context() { webhooks->stop(); }

Application::Application(Service& service, Settings settings)
    : context_(service, std::move(settings)) {
  initializeSecrets();
  // The busiest first, since they are tried in order.
  for (const auto table : {tradingRoutes,     serverRoutes,       calcRoutes,
                           leaderboardRoutes, analysisRoutes,     marketRoutes,
                           positionRoutes,    questionRoutes,     proposalRoutes,
                           linkRoutes,        historyRoutes,      profileRoutes,
                           signUpRoutes,      accountRoutes,      sessionRoutes,
                           orderRoutes,       exportRoutes,       tournamentRoutes,
                           commentRoutes,     notificationRoutes, administrationRoutes,
                           passwordRoutes,    manifoldRoutes,     webhookRoutes,
                           oidcRoutes,        deletionRoutes,     disputeRoutes,
                           followRoutes,      pageRoutes}) {
    std::ranges::move(table(), std::back_inserter(routes_));
  }
  for (const Route& route : routes_) context_.metrics->add(route);
}

void Application::handle(std::shared_ptr<http::Request> request) {
  const std::string_view target = request->target();
  const std::string_view path = target.substr(0, target.find('?'));
  const std::string_view method = request->method() == "HEAD" ? "GET" : request->method();
  const bool isPreflight = method == "OPTIONS";
  const std::string_view asked =
      isPreflight ? request->header("Access-Control-Request-Method") : method;
  std::vector<std::string_view> values;
  for (const Route& route : routes_) {
    if (route.method != asked || !matches(route.path, path, values)) continue;
    if (isPreflight && !route.allowsAnyOrigin()) break;
    if (isPreflight) return request->respond(preflightResponse());
    const std::string_view query = target.substr(std::min(path.size() + 1, target.size()));
    return std::make_shared<Call>(context_, route, std::move(request), std::move(values))
        ->start(query);
  }
  if (method == "GET" && !path.starts_with("/v1/")) {
    return request->respond(pageResponse(*request, path, context_.settings.webFolder));
  }
  request->respond(unrouted(routes_, path));
}

void Application::stop() {
  context_.webhooks->stop();
  context_.mirror->stop();
  context_.hub->stop();
}

}  // namespace lavex::api
