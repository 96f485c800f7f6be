#pragma once

#include <chrono>
#include <exception>

#include "api/app/context.h"
#include "api/app/identity.h"
#include "api/app/route.h"
#include "api/http/message.h"

namespace lavex::api {

// Sends a request's answer, and counts and logs it.
class Output {
 public:
  Output(Context& context, const Route& route, const Identity& identity, http::Request& request)
      : context_(context), route_(route), identity_(identity), request_(request) {}

  // Refuses a caller who is past a limit. Otherwise the request is under way until it is answered.
  void admit();
  // The answer, or the next part of a long one.
  void send(http::Response response);
  void fail(const std::exception_ptr& error);

  // Once set, any error is the server's fault, as a refusal would say that nothing changed.
  bool hasWritten = false;

 private:
  enum class Stage : std::uint8_t { received, underWay, answered };

  Context& context_;
  const Route& route_;
  const Identity& identity_;
  http::Request& request_;
  std::chrono::steady_clock::time_point startedAt_ = std::chrono::steady_clock::now();
  Stage stage_ = Stage::received;
};

}  // namespace lavex::api
