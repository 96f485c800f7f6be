#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Outgoing HTTP, through libcurl.
namespace lavex::http {

struct FetchOptions {
  std::chrono::seconds timeout{0};
  std::size_t bodyBytesMax = 0;
  // Whether to use the proxy that the environment names.
  bool usesProxy = false;
  bool keepsCookies = false;
  // Setting it breaks off the request under way.
  const std::atomic<bool>* stopped = nullptr;
};

struct Fetched {
  enum class Failure : std::uint8_t { none, connectionLost, tooLarge, other };

  Failure failure = Failure::none;
  // The failure in words.
  std::string error;
  long status = 0;
  std::chrono::seconds retryAfter{0};
  std::string body;
};

// Sends one request at a time, and keeps its connection open. It follows no redirect.
class Fetcher {
 public:
  explicit Fetcher(const FetchOptions& options);

  // Blocks. Each header is a whole line.
  Fetched send(const char* method, const std::string& url,
               const std::vector<std::string>& headers = {}, const std::string& body = {});

 private:
  std::size_t bodyBytesMax_;
  std::shared_ptr<void> curl_;
};

// Whether it is a whole http or https URL, as a Fetcher reads them.
bool isFetchable(const std::string& url);

// Text as one part of a URL.
std::string urlEscaped(std::string_view text);

}  // namespace lavex::http
