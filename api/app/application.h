#pragma once

#include <memory>

#include "api/app/context.h"
#include "api/app/route.h"
#include "api/http/message.h"

namespace lavex::api {

// The whole API and the web app, with no sockets. Stop the service before destroying it.
class Application {
 public:
  Application(Service& service, Settings settings);

  void handle(std::shared_ptr<http::Request> request);
  // Ends its own threads.
  void stop();

  const Routes& routes() const { return routes_; }
  Context& context() { return context_; }

 private:
  Routes routes_;
  Context context_;
};

}  // namespace lavex::api
