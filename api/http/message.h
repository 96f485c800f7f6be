#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What the transport and the application say to each other. Neither side sees the other's types.
namespace lavex::http {

// Who sent a request, once trusted proxies are seen through.
struct Client {
  // An IPv4 address or an IPv6 /64, since one person usually has a whole /64.
  std::string network;
  bool overTls = false;
};

using Messages = std::shared_ptr<const std::vector<std::string>>;

// The sending end of a WebSocket.
class Channel {
 public:
  virtual ~Channel() = default;
  // Any thread may call these. A peer that falls too far behind is disconnected.
  virtual void send(Messages messages) = 0;
  virtual void close() = 0;
};

// Gets each message of one WebSocket, and is destroyed when that closes.
using Receiver = std::function<void(std::string_view)>;

struct Response {
  unsigned status = 200;
  std::string body;
  // Refers to static text.
  std::string_view contentType = "application/json";
  std::vector<std::pair<std::string_view, std::string>> headers;
  // If set, `body` is only a part. This is called once it is sent, and leads to another respond(),
  // of which only `body` and `more` count. Dropping the request instead breaks the transfer off.
  std::function<void()> more;
  // If set, the connection becomes a WebSocket instead.
  std::function<Receiver(const std::shared_ptr<Channel>&)> upgrade;
};

// One request that awaits its response. What it returns is valid until the last respond().
class Request {
 public:
  virtual ~Request() = default;
  virtual std::string_view method() const = 0;
  virtual std::string_view target() const = 0;
  // Empty if absent.
  virtual std::string_view header(std::string_view name) const = 0;
  virtual std::string_view cookie(std::string_view name) const = 0;
  virtual std::string_view body() const = 0;
  virtual const Client& client() const = 0;
  virtual bool wantsWebSocket() const = 0;
  // Whether the client has closed its end of the connection. Any thread may call it.
  virtual bool isAbandoned() const = 0;
  // Runs `work` on the connection's network thread: at once if this is that thread.
  virtual void resume(std::function<void()> work) = 0;
  // Any thread may call it.
  virtual void respond(Response response) = 0;
};

// Runs on a network thread, so it must not block.
using Handler = std::function<void(std::shared_ptr<Request>)>;

}  // namespace lavex::http
