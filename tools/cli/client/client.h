#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/client/flags.h"

namespace lavex::client {

// The flags that every command which calls a server has.
struct Connection {
  std::string server = "http://127.0.0.1:8080";
  std::string key;
  bool json = false;

  // A command's own flags, followed by these.
  cli::Flags after(cli::Flags own);
};

// Calls the API. A refusal is thrown as a Refusal with the server's code, message and field.
// A request that meets a busy server or a lost connection is sent again, and takes effect once.
class Client {
 public:
  // Without a key of its own, the connection uses the one saved for its server.
  explicit Client(const Connection& connection);
  static Client anonymous(const Connection& connection);
  // Signs in by cookie, as a browser does, and sends no key.
  static Client asPage(const Connection& connection);

  // The server's URL without a final slash.
  const std::string& server() const { return server_; }

  nlohmann::json get(const std::string& path);
  nlohmann::json post(const std::string& path, const nlohmann::json& body);
  nlohmann::json remove(const std::string& path);
  // Every item of a paged list.
  nlohmann::json all(const std::string& path);

 private:
  nlohmann::json call(const char* method, const std::string& path, const std::string& body);

  std::string server_;
  std::vector<std::string> headers_;
  std::shared_ptr<void> curl_;
};

// Text as one part of a URL.
std::string escaped(std::string_view text);

// "/v1/markets/12", from the market's id or the address of its page.
std::string marketPath(std::string_view market);

}  // namespace lavex::client
