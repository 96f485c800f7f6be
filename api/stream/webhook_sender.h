#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "api/http/fetcher.h"
#include "api/service/service.h"

namespace lavex::api {

// Sends each webhook its events from the log, in order and at least once. Each has a thread of its
// own, so a slow receiver holds up nobody else.
class WebhookSender {
 public:
  static std::shared_ptr<WebhookSender> start(Service& service);
  explicit WebhookSender(Service& service) : service_(service) {}

  void stop();

 private:
  struct Lane {
    // Whether the log may hold more than it has been sent.
    bool hasNews = true;
    // Whether its webhook has changed, which cuts the wait after a failure short.
    bool isChanged = false;
    std::thread thread;
  };

  struct Attempt {
    enum class Outcome : std::uint8_t { idle, delivered, failed };
    Outcome outcome = Outcome::failed;
    std::chrono::seconds retryAfter{0};
  };

  void notice(const std::vector<Event>& events);
  // With the mutex held.
  void restart(Id account);
  void run(Id account, Lane& lane);
  Attempt sendNext(Id account, http::Fetcher& fetcher);

  Service& service_;
  std::mutex mutex_;
  std::condition_variable woken_;
  std::map<Id, Lane> lanes_;
  std::atomic<bool> isStopped_ = false;
};

}  // namespace lavex::api
