#include "api/manifold/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "api/http/fetcher.h"
#include "engine/core/refusal.h"

namespace lavex::manifold {
namespace {

using namespace std::chrono_literals;

// Manifold allows 500 requests a minute.
constexpr auto kCallInterval = 150ms;
constexpr std::chrono::seconds kBackOffMax = 10min;
constexpr std::chrono::seconds kRetryAfterMax = 24h;
constexpr auto kCallTimeout = 15s;
constexpr std::size_t kAnswerBytesMax = 4 << 20;

[[noreturn]] void refuseUnavailable(const std::string& message) {
  throw Refusal(Fault::unavailable, "manifoldUnavailable", message);
}

}  // namespace

Client::Client(std::string baseUrl) : baseUrl_(std::move(baseUrl)) {
  if (!baseUrl_.starts_with("http://") && !baseUrl_.starts_with("https://")) {
    refuseField("--manifold-url", "must begin with https:// or http://");
  }
  baseUrl_.erase(baseUrl_.find_last_not_of('/') + 1);
}

std::optional<std::string> Client::get(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (isBackingOff()) {
    refuseUnavailable("Manifold failed or asked us to wait; try again later");
  }
  std::this_thread::sleep_until(nextCallAt_);
  nextCallAt_ = Clock::now() + kCallInterval;

  http::Fetcher fetcher(
      {.timeout = kCallTimeout, .bodyBytesMax = kAnswerBytesMax, .stopped = &stopped_});
  http::Fetched answer = fetcher.send("GET", baseUrl_ + path);
  if (answer.failure == http::Fetched::Failure::tooLarge) {
    throw Refusal(Fault::invalid, "unusableManifoldMarket", "the Manifold market is over 4 MB");
  }
  if (answer.failure != http::Fetched::Failure::none) backOff(answer.error, 0s);

  const std::string cause = fmt::format("status {}", answer.status);
  if (answer.status == 429 || answer.status >= 500) backOff(cause, answer.retryAfter);
  backOff_ = 0s;
  if (answer.status == 404) return std::nullopt;
  if (answer.status != 200) refuseUnavailable("Manifold answered with " + cause);
  return std::move(answer.body);
}

void Client::backOff(const std::string& cause, std::chrono::seconds asked) {
  backOff_ = std::clamp<std::chrono::seconds>(2 * backOff_, 1s, kBackOffMax);
  backOffUntil_ = Clock::now() + std::max(backOff_, std::min(asked, kRetryAfterMax));
  refuseUnavailable("Manifold did not answer: " + cause);
}

}  // namespace lavex::manifold
