#pragma once

#include "api/app/settings.h"
#include "api/http/server.h"

namespace lavex {
class Service;
}

namespace lavex::api {

// Serves `service` on the bound `server` until SIGINT or SIGTERM, then stops both cleanly.
void serve(http::Server& server, Service& service, Settings settings,
           const std::function<void()>& ready);

}  // namespace lavex::api
