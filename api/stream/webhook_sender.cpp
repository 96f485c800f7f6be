#include "api/stream/webhook_sender.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/log/log.h"
#include "api/service/blocking.h"
#include "api/stream/webhook_batch.h"
#include "api/wire/ids.h"

namespace lavex::api {
namespace {

// Well under the time for which a server keeps its turn.
constexpr std::chrono::seconds kWebhookTimeout{15};
constexpr std::size_t kWebhookAnswerBytesMax = 64 << 10;
constexpr std::chrono::seconds kFirstRetryPause{1};
constexpr std::chrono::seconds kRetryPauseMax{300};

// Empty if the receiver took the request. Only its status counts, and not what else it says.
std::string webhookFailure(const http::Fetched& answer) {
  using Failure = http::Fetched::Failure;
  if (answer.failure != Failure::none && answer.failure != Failure::tooLarge) return answer.error;
  if (answer.status / 100 == 2) return {};
  return fmt::format("The receiver answered {}{}", answer.status,
                     answer.status / 100 == 3 ? ", and redirects are not followed" : "");
}

}  // namespace

std::shared_ptr<WebhookSender> WebhookSender::start(Service& service) {
  auto sender = std::make_shared<WebhookSender>(service);
  service.subscribe([sender](const EventBatch& batch) { sender->notice(*batch); });
  std::vector<Id> accounts;
  readAndWait(service, [&](Queries& queries) {
    accounts = rows::accountsWithWebhooks(queries.connection());
  });
  const std::lock_guard lock(sender->mutex_);
  for (const Id account : accounts) sender->restart(account);
  return sender;
}

void WebhookSender::notice(const std::vector<Event>& events) {
  const std::lock_guard lock(mutex_);
  for (const Event& event : events) {
    if (event.is<WebhookSet>()) restart(event.account);
  }
  for (auto& entry : lanes_) entry.second.hasNews = true;
  woken_.notify_all();
}

void WebhookSender::restart(Id account) {
  if (isStopped_) return;
  Lane& lane = lanes_[account];
  lane.isChanged = true;
  if (!lane.thread.joinable())
    lane.thread = std::thread([this, account, &lane] { run(account, lane); });
}

void WebhookSender::run(Id account, Lane& lane) {
  http::Fetcher fetcher(
      {.timeout = kWebhookTimeout, .bodyBytesMax = kWebhookAnswerBytesMax, .stopped = &isStopped_});
  std::chrono::seconds pause = kFirstRetryPause;
  std::unique_lock lock(mutex_);
  while (!isStopped_) {
    lane.hasNews = false;
    if (std::exchange(lane.isChanged, false)) pause = kFirstRetryPause;
    lock.unlock();
    Attempt attempt;
    try {
      service_.inTurn(account, [&] { attempt = sendNext(account, fetcher); });
    } catch (const std::exception& error) {
      logError("webhookFailed", {{"account", idText(account)}, {"error", error.what()}});
    }
    lock.lock();
    if (attempt.outcome == Attempt::Outcome::failed) {
      woken_.wait_for(lock, std::clamp(attempt.retryAfter, pause, kRetryPauseMax),
                      [&] { return isStopped_ || lane.isChanged; });
      pause = std::min(2 * pause, kRetryPauseMax);
      continue;
    }
    pause = kFirstRetryPause;
    if (attempt.outcome == Attempt::Outcome::idle)
      woken_.wait(lock, [&] { return isStopped_ || lane.hasNews; });
  }
}

WebhookSender::Attempt WebhookSender::sendNext(Id account, http::Fetcher& fetcher) {
  std::optional<WebhookBatch> batch;
  readAndWait(service_, [&](Queries& queries) { batch = nextWebhookBatch(queries, account); });
  if (!batch) return {Attempt::Outcome::idle};

  Webhook& webhook = batch->webhook;
  http::Fetched answer;
  if (!batch->body.empty()) {
    answer = fetcher.send("POST", webhook.url, batch->headers(service_.now()), batch->body);
    webhook.failure = webhookFailure(answer);
  } else {
    webhook.failure.clear();
  }
  const bool hasFailed = !webhook.failure.empty();
  // Breaking off a request is no failure of the receiver's.
  if (hasFailed && isStopped_) return {};
  if (hasFailed) {
    logError("webhookFailed", {{"account", idText(account)}, {"error", webhook.failure}});
  } else {
    webhook.delivered = batch->through;
  }
  service_.write([&](sql::Connection& connection) { rows::recordDelivery(connection, webhook); });
  return {hasFailed ? Attempt::Outcome::failed : Attempt::Outcome::delivered, answer.retryAfter};
}

void WebhookSender::stop() {
  {
    const std::lock_guard lock(mutex_);
    isStopped_ = true;
  }
  woken_.notify_all();
  for (auto& entry : lanes_) {
    if (entry.second.thread.joinable()) entry.second.thread.join();
  }
}

}  // namespace lavex::api
