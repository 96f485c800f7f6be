#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/http/fetcher.h"
#include "api/json/reader.h"
#include "api/json/writer.h"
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

// A JSON object that the server sent. It must outlive the values taken from it.
class Reply {
 public:
  explicit Reply(std::string text)
      : text_(std::move(text)), document_(std::make_shared<json::Document>(text_)) {}

  const std::string& text() const { return text_; }
  json::Value root() const { return document_->root(); }
  json::Value operator[](std::string_view field) const { return root()[field]; }

 private:
  std::string text_;
  std::shared_ptr<json::Document> document_;
};

// Calls the API. A refusal is thrown as a Refusal with the server's code, message and field.
// A request that meets a busy server or a lost connection is sent again, and takes effect once.
class Client {
 public:
  // Writes the fields of a request's body.
  using Fields = std::function<void(json::Writer&)>;

  // Without a key of its own, the connection uses the one saved for its server.
  explicit Client(const Connection& connection);
  static Client anonymous(const Connection& connection);
  // Signs in by cookie, as a browser does, and sends no key.
  static Client asPage(const Connection& connection);

  // The server's URL without a final slash.
  const std::string& server() const { return server_; }

  Reply get(const std::string& path) { return call("GET", path); }
  Reply post(const std::string& path, const Fields& fields) {
    return call("POST", path, json::objectOf(fields));
  }
  Reply call(const char* method, const std::string& path, const std::string& body = {});
  // Every item of a paged list.
  std::vector<Reply> all(const std::string& path);

 private:
  Client(const Connection& connection, bool keepsCookies);

  std::string server_;
  std::vector<std::string> headers_;
  http::Fetcher fetcher_;
};

// "/v1/markets/12", from the market's id or the address of its page.
std::string marketPath(std::string_view market);

// Prints one indented object with the fields of all these objects. The later of two values wins.
void printJson(const std::vector<std::string>& objects);

}  // namespace lavex::client
