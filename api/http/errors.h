#pragma once

#include <exception>
#include <string>

#include "api/http/message.h"
#include "api/json/writer.h"
#include "engine/core/refusal.h"

namespace lavex::api {

class Throttled : public Refusal {
 public:
  Throttled(const std::string& message, int seconds)
      : Refusal(Fault::rateLimited, "rateLimited", message), retryAfterSeconds(seconds) {}

  int retryAfterSeconds;
};

[[noreturn]] void refuseForbidden(const std::string& message);
[[noreturn]] void refuseUnauthenticated(const std::string& message);

void writeRefusal(json::Writer& out, const Refusal& refusal);
http::Response refusalResponse(const Refusal& refusal);
// Anything but a Refusal is the server's fault: it is logged under `route`, and not shown.
http::Response errorResponse(const std::exception_ptr& error, std::string_view route);

}  // namespace lavex::api
