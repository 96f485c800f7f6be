#include "api/manifold/client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "engine/core/refusal.h"

namespace lavex::manifold {
namespace {

using namespace std::chrono_literals;

// Manifold allows 500 requests a minute.
constexpr auto kCallInterval = 150ms;
constexpr std::chrono::seconds kBackOffMax = 10min;
constexpr std::chrono::seconds kRetryAfterMax = 24h;
constexpr long kCallSecondsMax = 15;
constexpr std::size_t kAnswerBytesMax = 4 << 20;

std::size_t collect(char* bytes, std::size_t, std::size_t size, void* answer) {
  return static_cast<std::string*>(answer)->append(bytes, size).size() <= kAnswerBytesMax ? size
                                                                                          : 0;
}

int isStopped(void* stopped, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return *static_cast<std::atomic<bool>*>(stopped) ? 1 : 0;
}

[[noreturn]] void refuseUnavailable(const std::string& message) {
  throw Refusal(Fault::unavailable, "manifoldUnavailable", message);
}

}  // namespace

Client::Client(std::string baseUrl) : baseUrl_(std::move(baseUrl)) {
  if (!baseUrl_.starts_with("http://") && !baseUrl_.starts_with("https://")) {
    refuseField("--manifold-url", "must begin with https:// or http://");
  }
  baseUrl_.erase(baseUrl_.find_last_not_of('/') + 1);
  curl_global_init(CURL_GLOBAL_DEFAULT);
}

std::optional<std::string> Client::get(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (isBackingOff()) {
    refuseUnavailable("Manifold failed or asked us to wait; try again later");
  }
  std::this_thread::sleep_until(nextCallAt_);
  nextCallAt_ = Clock::now() + kCallInterval;

  const std::unique_ptr<CURL, void (*)(CURL*)> call(curl_easy_init(), curl_easy_cleanup);
  std::string answer;
  curl_easy_setopt(call.get(), CURLOPT_URL, (baseUrl_ + path).c_str());
  curl_easy_setopt(call.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(call.get(), CURLOPT_USERAGENT, "Lavex/" LAVEX_VERSION);
  curl_easy_setopt(call.get(), CURLOPT_TIMEOUT, kCallSecondsMax);
  curl_easy_setopt(call.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(call.get(), CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(call.get(), CURLOPT_WRITEDATA, &answer);
  curl_easy_setopt(call.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(call.get(), CURLOPT_XFERINFOFUNCTION, isStopped);
  curl_easy_setopt(call.get(), CURLOPT_XFERINFODATA, &stopped_);
  const CURLcode result = curl_easy_perform(call.get());
  if (result == CURLE_WRITE_ERROR) {
    throw Refusal(Fault::invalid, "unusableManifoldMarket", "the Manifold market is over 4 MB");
  }
  if (result != CURLE_OK) backOff(curl_easy_strerror(result), 0s);

  long status = 0;
  curl_off_t retryAfter = 0;
  curl_easy_getinfo(call.get(), CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(call.get(), CURLINFO_RETRY_AFTER, &retryAfter);
  const std::string cause = fmt::format("status {}", status);
  if (status == 429 || status >= 500) backOff(cause, std::chrono::seconds(retryAfter));
  backOff_ = 0s;
  if (status == 404) return std::nullopt;
  if (status != 200) refuseUnavailable("Manifold answered with " + cause);
  return answer;
}

void Client::backOff(const std::string& cause, std::chrono::seconds asked) {
  backOff_ = std::clamp<std::chrono::seconds>(2 * backOff_, 1s, kBackOffMax);
  backOffUntil_ = Clock::now() + std::max(backOff_, std::min(asked, kRetryAfterMax));
  refuseUnavailable("Manifold did not answer: " + cause);
}

}  // namespace lavex::manifold
