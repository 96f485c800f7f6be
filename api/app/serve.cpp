#include "api/app/serve.h"

#include <chrono>
#include <cstdlib>
#include <future>
#include <string>

#include "api/app/application.h"
#include "api/app/metrics.h"
#include "api/http/errors.h"
#include "api/log/log.h"
#include "api/service/service.h"

namespace lavex::api {
namespace {

constexpr std::chrono::seconds kThreadsEndTimeMax{2};

void logRewind(const Rewind& rewind) {
  logError("logRewound", {{"error", "the database has lost writes, so every cache was dropped"},
                          {"seenSequence", fmt::to_string(rewind.seen)},
                          {"lastSequence", fmt::to_string(rewind.last)}});
}

}  // namespace

void serve(http::Server& server, Service& service, Settings settings,
           const std::function<void()>& ready) {
  Application application(service, std::move(settings));
  application.context().metrics->connections = [&server] { return server.connections(); };
  service.onRewind(logRewind);
  logInfo("listening", {{"url", server.url()}, {"version", LAVEX_VERSION}});
  ready();
  server.run(
      [&](std::shared_ptr<http::Request> request) { application.handle(std::move(request)); },
      refusalResponse, [&] { service.refuseWrites(); });
  service.refuseWrites();
  std::future<void> stopping = std::async(std::launch::async, [&] {
    application.stop();
    service.stop();
  });
  const bool hasEnded = stopping.wait_for(kThreadsEndTimeMax) == std::future_status::ready;
  logInfo("stopped");
  // A thread may be stuck on the database or in a long payout. All that was answered is durable.
  if (!hasEnded) std::_Exit(EXIT_SUCCESS);
  stopping.get();
}

}  // namespace lavex::api
