#include "tools/cli/client/client.h"

#include <curl/curl.h>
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

using nlohmann::json;

constexpr int kAttemptsMax = 6;
constexpr curl_off_t kWaitSecondsMax = 30;
constexpr long kTimeoutSeconds = 120;
constexpr std::size_t kAnswerBytesMax = std::size_t{256} << 20;

struct HttpAnswer {
  CURLcode result = CURLE_OK;
  long status = 0;
  curl_off_t retryAfterSeconds = 0;
  std::string body;

  bool isWorthRetrying() const {
    const bool lost = result == CURLE_GOT_NOTHING || result == CURLE_RECV_ERROR ||
                      result == CURLE_SEND_ERROR || result == CURLE_PARTIAL_FILE;
    return lost || ((status == 429 || status == 503) && retryAfterSeconds <= kWaitSecondsMax);
  }
};

std::size_t appendToAnswer(char* bytes, std::size_t /*one*/, std::size_t count, void* answer) {
  std::string& body = static_cast<HttpAnswer*>(answer)->body;
  return body.append(bytes, count).size() <= kAnswerBytesMax ? count : 0;
}

HttpAnswer perform(CURL* curl) {
  HttpAnswer answer;
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, appendToAnswer);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);
  answer.result = curl_easy_perform(curl);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &answer.retryAfterSeconds);
  return answer;
}

json bodyOf(const HttpAnswer& answer, const std::string& server) {
  if (answer.result != CURLE_OK) {
    throw Refusal(
        Fault::unavailable, "unreachable",
        fmt::format("no answer from {}: {}. Is the server running? --server names another.", server,
                    curl_easy_strerror(answer.result)));
  }
  json body = json::parse(answer.body, nullptr, false);
  if (answer.status == 200 && body.is_object()) return body;
  if (!body.contains("code") || !body.contains("message")) {
    throw Refusal(Fault::unavailable, "unexpectedAnswer",
                  fmt::format("{} answered {}, and not as Lavex does", server, answer.status));
  }
  std::string message = oneLine(body.value("message", ""));
  if (answer.status == 401) message += " (see `lavex account create` and `lavex account login`)";
  throw Refusal(Fault::invalid, body.at("code"), message,
                body.value("/details/field"_json_pointer, ""));
}

std::string newIdempotencyKey() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace

cli::Flags Connection::after(cli::Flags own) {
  own.push_back({"--server", &server, "The exchange", false, "LAVEX_URL", "URL"});
  own.push_back({"--key", &key, "An API key, in place of the saved one", false, "LAVEX_KEY"});
  own.push_back({"--json", &json, "Print JSON"});
  return own;
}

Client::Client(const Connection& connection)
    : server_(connection.server.substr(0, connection.server.find_last_not_of('/') + 1)),
      headers_{"Content-Type: application/json", "Expect:"},
      curl_(curl_easy_init(), curl_easy_cleanup) {
  const std::string key = connection.key.empty() ? savedKey(server_) : connection.key;
  if (!key.empty()) headers_.push_back("Authorization: Key " + oneLine(key));
  curl_easy_setopt(curl_.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl_.get(), CURLOPT_TIMEOUT, kTimeoutSeconds);
  curl_easy_setopt(curl_.get(), CURLOPT_USERAGENT, "lavex/" LAVEX_VERSION);
  // A proxy cannot reach this machine's server, and should not see its keys.
  if (server_.starts_with("http://127.") || server_.starts_with("http://localhost")) {
    curl_easy_setopt(curl_.get(), CURLOPT_PROXY, "");
  }
}

Client Client::anonymous(const Connection& connection) {
  Client client(connection);
  std::erase_if(client.headers_,
                [](const auto& line) { return line.starts_with("Authorization"); });
  return client;
}

Client Client::asPage(const Connection& connection) {
  Client client = anonymous(connection);
  client.headers_.emplace_back("X-Lavex-Page: 1");
  curl_easy_setopt(client.curl_.get(), CURLOPT_COOKIEFILE, "");
  return client;
}

json Client::get(const std::string& path) { return call("GET", path, ""); }
json Client::remove(const std::string& path) { return call("DELETE", path, ""); }
json Client::post(const std::string& path, const json& body) {
  return call("POST", path, body.dump());
}

json Client::all(const std::string& path) {
  const std::string first = path + (path.find('?') == std::string::npos ? "?" : "&") + "limit=200";
  json items = json::array();
  for (json page = get(first);;) {
    items.insert(items.end(), page.at("items").begin(), page.at("items").end());
    if (!page.contains("nextCursor")) return items;
    page = get(fmt::format("{}&cursor={}", first, escaped(page.value("nextCursor", ""))));
  }
}

json Client::call(const char* method, const std::string& path, const std::string& body) {
  curl_slist* list = nullptr;
  for (const std::string& header : headers_) list = curl_slist_append(list, header.c_str());
  if (!body.empty()) {
    list = curl_slist_append(list, ("Idempotency-Key: " + newIdempotencyKey()).c_str());
  }
  const std::shared_ptr<curl_slist> headers(list, curl_slist_free_all);

  CURL* curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_URL, (server_ + path).c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  if (!body.empty()) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  for (int attempt = 1;; ++attempt) {
    const HttpAnswer answer = perform(curl);
    if (attempt == kAttemptsMax || !answer.isWorthRetrying()) return bodyOf(answer, server_);
    std::this_thread::sleep_for(std::chrono::milliseconds(
        std::max<curl_off_t>(1000 * answer.retryAfterSeconds, 100 << attempt)));
  }
}

std::string escaped(std::string_view text) {
  if (text.empty()) return {};
  const std::shared_ptr<char> result(curl_easy_escape(nullptr, text.data(), text.size()),
                                     curl_free);
  return result.get();
}

std::string marketPath(std::string_view market) {
  constexpr std::string_view kPagePrefix = "/markets/";
  if (const auto at = market.find(kPagePrefix); at != std::string_view::npos) {
    market.remove_prefix(at + kPagePrefix.size());
    market = market.substr(0, market.find_first_of("/?#"));
  }
  return "/v1/markets/" + escaped(market);
}

}  // namespace lavex::client
