#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "api/service/service.h"
#include "api/stream/audience.h"

namespace lavex::api {

// The coalesced feeds: each market's latest state, at most four times a second.
class StateFeeds {
 public:
  using Clock = std::chrono::steady_clock;

  // `fetch(id)` must lead to a later call of publish().
  explicit StateFeeds(std::function<void(Id)> fetch) : fetch_(std::move(fetch)) {}

  // Sends `market` at once.
  void subscribe(const ChannelPtr& channel, const Market& market, Detail detail);
  void unsubscribe(const ChannelPtr& channel, Id market);
  void add(const std::vector<Event>& events);
  // Fetches the changed markets whose turn has come. Returns when the next one's will.
  Clock::time_point flush();
  void publish(const Market& market);

 private:
  struct Feed {
    Audience audience;
    // The last state sent, and its message.
    std::pair<Version, Seq> sent;
    http::Messages message;

    // Whether `market` is newer than what was sent.
    bool update(const Market& market, Detail detail);
  };
  struct Watch {
    std::map<Detail, Feed> feeds;
    Clock::time_point nextAt;
  };

  std::function<void(Id)> fetch_;
  std::map<Id, Watch> watches_;
  std::set<Id> changed_;
};

}  // namespace lavex::api
