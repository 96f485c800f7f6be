#include "api/http/errors.h"

#include <array>

#include "api/log/log.h"

namespace lavex::api {

void refuseForbidden(const std::string& message) {
  throw Refusal(Fault::forbidden, "forbidden", message);
}

void refuseUnauthenticated(const std::string& message) {
  throw Refusal(Fault::unauthenticated, "unauthenticated", message);
}

void writeRefusal(json::Writer& out, const Refusal& refusal) {
  out.field("code", refusal.code());
  out.field("message", refusal.what());
  out.key("details").object([&] {
    if (!refusal.field().empty()) out.field("field", refusal.field());
  });
}

http::Response refusalResponse(const Refusal& refusal) {
  // In the order of Fault.
  constexpr std::array<unsigned, 8> kStatuses{400, 401, 403, 404, 409, 413, 429, 503};
  http::Response response{kStatuses.at(static_cast<std::size_t>(refusal.fault())),
                          json::objectOf([&](json::Writer& out) { writeRefusal(out, refusal); })};
  if (refusal.fault() == Fault::unauthenticated) {
    response.headers.emplace_back("WWW-Authenticate", "Key");
  } else if (const auto* throttled = dynamic_cast<const Throttled*>(&refusal)) {
    response.headers.emplace_back("Retry-After", std::to_string(throttled->retryAfterSeconds));
  } else if (refusal.fault() == Fault::unavailable) {
    response.headers.emplace_back("Retry-After", "1");
  }
  return response;
}

http::Response errorResponse(const std::exception_ptr& error, std::string_view route) {
  try {
    std::rethrow_exception(error);
  } catch (const Refusal& refusal) {
    return refusalResponse(refusal);
  } catch (const std::exception& fault) {
    logError("requestFailed", {{"route", route}, {"error", fault.what()}});
  }
  http::Response response = refusalResponse({Fault::unavailable, "internal",
                                             "the server failed; a write may have been made, so "
                                             "repeat it only with its Idempotency-Key"});
  response.status = 500;
  return response;
}

}  // namespace lavex::api
