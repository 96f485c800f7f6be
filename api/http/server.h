#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "api/http/limits.h"
#include "api/http/message.h"
#include "engine/core/refusal.h"

namespace lavex::http {

struct ServerOptions {
  std::string host = "127.0.0.1";
  // 0 takes any free port.
  std::uint16_t port = 8080;
  // Addresses, or ranges such as 10.0.0.0/8, whose X-Forwarded-For and X-Forwarded-Proto are
  // believed.
  std::vector<std::string> trustedProxies;
  Limits limits;
};

// Makes the response for a refusal of the transport's own, such as a body that is too large.
using RefusalWriter = std::function<Response(const Refusal&)>;

// HTTP/1.1 and WebSockets, with one event loop per core.
class Server {
 public:
  // Binds the port, or throws.
  explicit Server(const ServerOptions& options);
  ~Server();

  std::string url() const;
  std::size_t connections() const;
  // Serves until SIGINT or SIGTERM, then answers the requests under way and returns, within 10
  // seconds. After 5 it calls `refuseRest`, which must see that those left are refused.
  void run(Handler handler, RefusalWriter refusalWriter, std::function<void()> refuseRest);

 private:
  class Loops;
  std::unique_ptr<Loops> loops_;
};

}  // namespace lavex::http
