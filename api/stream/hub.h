#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "api/guard/throttle.h"
#include "api/stream/event_feeds.h"
#include "api/stream/state_feeds.h"

namespace lavex::api {

// Tells WebSocket clients of changes. Its feeds live on one thread of their own, so a slow client
// or a large market costs the traders nothing.
class Hub : public std::enable_shared_from_this<Hub> {
 public:
  struct Client {
    // Who signed in and with what, or 0. Revoking that credential ends the stream.
    Id account = 0;
    Id credential = 0;
    // Whose computing time its requests use up.
    std::string payer;
    // A change that may leave the account seeing less ends the stream too.
    Viewer viewer;
    // The credential's owner: the account, or the platform that acts for it. Suspending either
    // ends the stream.
    Id owner = 0;
    bool isSuspended = false;
    // As Identity::isPlatform().
    bool isPlatform = false;
    // When the credential expires, which ends the stream, or 0.
    Time expiresAt = 0;

    // Whether signing in now would allow as much.
    bool isStillAllowed(Queries& queries) const;
  };

  static std::shared_ptr<Hub> start(Service& service, Throttle& computing);
  Hub(Service& service, Throttle& computing);

  http::Receiver connect(const ChannelPtr& channel, const Client& client);
  std::size_t clients() const { return clients_; }
  void stop();

 private:
  class Session;
  using Task = std::function<void()>;

  void post(Task task);
  void add(const std::vector<Event>& events);
  void announceRewind(const Rewind& rewind);
  void followAccount(const Event& event);
  void endExpired();
  void run(const std::stop_token& stop);

  Service& service_;
  Throttle& computing_;
  EventFeeds events_;
  StateFeeds states_;
  std::set<std::pair<Id, ChannelPtr>> byCredential_;
  std::map<std::pair<Id, ChannelPtr>, std::shared_ptr<Session>> byAccount_;
  std::map<std::pair<Time, ChannelPtr>, std::shared_ptr<Session>> byExpiry_;
  std::atomic<std::size_t> clients_ = 0;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::vector<Task> tasks_;
  bool stopped_ = false;
  std::jthread thread_;
};

}  // namespace lavex::api
