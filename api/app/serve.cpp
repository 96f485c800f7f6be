#include "api/app/serve.h"

#include "api/app/application.h"
#include "api/app/log.h"
#include "api/app/metrics.h"
#include "api/service/service.h"
#include "api/wire/errors.h"

namespace lavex::api {

void serve(http::Server& server, Service& service, Settings settings,
           const std::function<void()>& ready) {
  Application application(service, std::move(settings));
  application.context().metrics->connections = [&server] { return server.connections(); };
  logInfo("listening", {{"url", server.url()}, {"version", LAVEX_VERSION}});
  ready();
  server.run(
      [&](std::shared_ptr<http::Request> request) { application.handle(std::move(request)); },
      refusalResponse);
  application.stop();
  service.stop();
  logInfo("stopped");
}

}  // namespace lavex::api
