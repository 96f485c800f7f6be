#include "tools/cli/client/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "api/files/text.h"
#include "engine/core/refusal.h"
#include "tools/cli/client/saved_keys.h"

namespace lavex::client {
namespace {

constexpr int kAttemptsMax = 6;
constexpr std::chrono::seconds kRetryAfterMax{30};
constexpr std::chrono::seconds kTimeout{120};
constexpr std::size_t kAnswerBytesMax = std::size_t{256} << 20;

bool isWorthRetrying(const http::Fetched& answer) {
  const bool isBusy = answer.status == 429 || answer.status == 503;
  return answer.failure == http::Fetched::Failure::connectionLost ||
         (isBusy && answer.retryAfter <= kRetryAfterMax);
}

Reply replyOf(http::Fetched answer, const std::string& server) {
  if (answer.failure != http::Fetched::Failure::none) {
    throw Refusal(
        Fault::unavailable, "unreachable",
        fmt::format("no answer from {}: {}. Is the server running? --server names another.", server,
                    answer.error));
  }
  std::string code;
  std::string message;
  std::string field;
  try {
    Reply reply(std::move(answer.body));
    if (answer.status == 200) return reply;
    code = reply["code"].text();
    message = oneLine(reply["message"].text());
    if (const auto details = reply.root().find("details")) {
      field = details->optional("field", &json::Value::text).value_or("");
    }
  } catch (const Refusal&) {
    throw Refusal(Fault::unavailable, "unexpectedAnswer",
                  fmt::format("{} answered {}, and not as Lavex does", server, answer.status));
  }
  if (answer.status == 401) message += " (see `lavex account create` and `lavex account login`)";
  throw Refusal(Fault::invalid, code, message, field);
}

std::string newIdempotencyKey() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

// A proxy cannot reach this machine's server, and should not see its keys.
bool isLoopback(const std::string& server) {
  return server.starts_with("http://127.") || server.starts_with("http://localhost");
}

}  // namespace

cli::Flags Connection::after(cli::Flags own) {
  own.push_back({"--server", &server, "The exchange", false, "LAVEX_URL", "URL"});
  own.push_back({"--key", &key, "An API key, in place of the saved one", false, "LAVEX_KEY"});
  own.push_back({"--json", &json, "Print JSON"});
  return own;
}

Client::Client(const Connection& connection, bool keepsCookies)
    : server_(connection.server.substr(0, connection.server.find_last_not_of('/') + 1)),
      headers_{"Content-Type: application/json", "Expect:"},
      fetcher_({.timeout = kTimeout,
                .bodyBytesMax = kAnswerBytesMax,
                .usesProxy = !isLoopback(server_),
                .keepsCookies = keepsCookies}) {}

Client::Client(const Connection& connection) : Client(connection, false) {
  const std::string key = connection.key.empty() ? savedKey(server_) : connection.key;
  if (!key.empty()) headers_.push_back("Authorization: Key " + oneLine(key));
}

Client Client::anonymous(const Connection& connection) { return {connection, false}; }

Client Client::asPage(const Connection& connection) {
  Client client(connection, true);
  client.headers_.emplace_back("X-Lavex-Page: 1");
  return client;
}

std::vector<Reply> Client::all(const std::string& path) {
  const std::string first = path + (path.find('?') == std::string::npos ? "?" : "&") + "limit=200";
  std::vector<Reply> items;
  for (std::string next = first;;) {
    const auto page = nlohmann::json::parse(get(next).text());
    for (const nlohmann::json& item : page.at("items")) items.emplace_back(item.dump());
    if (!page.contains("nextCursor")) return items;
    next = fmt::format("{}&cursor={}", first, http::urlEscaped(page.value("nextCursor", "")));
  }
}

Reply Client::call(const char* method, const std::string& path, const std::string& body) {
  std::vector<std::string> headers = headers_;
  if (!body.empty()) headers.push_back("Idempotency-Key: " + newIdempotencyKey());
  for (int attempt = 1;; ++attempt) {
    http::Fetched answer = fetcher_.send(method, server_ + path, headers, body);
    if (attempt == kAttemptsMax || !isWorthRetrying(answer))
      return replyOf(std::move(answer), server_);
    using std::chrono::milliseconds;
    std::this_thread::sleep_for(
        std::max<milliseconds>(answer.retryAfter, milliseconds(100 << attempt)));
  }
}

std::string marketPath(std::string_view market) {
  constexpr std::string_view kPagePrefix = "/markets/";
  if (const auto at = market.find(kPagePrefix); at != std::string_view::npos) {
    market.remove_prefix(at + kPagePrefix.size());
    market = market.substr(0, market.find_first_of("/?#"));
  }
  return "/v1/markets/" + http::urlEscaped(market);
}

void printJson(const std::vector<std::string>& objects) {
  nlohmann::json merged = nlohmann::json::object();
  for (const std::string& object : objects) merged.update(nlohmann::json::parse(object));
  fmt::print("{}\n", merged.dump(2));
}

}  // namespace lavex::client
