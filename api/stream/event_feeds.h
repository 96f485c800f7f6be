#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "api/service/service.h"
#include "api/stream/audience.h"
#include "api/stream/notice.h"

namespace lavex::api {

inline constexpr std::size_t kEventsKeptMax = 10'000;

// The numbered feeds, which miss no event.
class EventFeeds {
 public:
  using Topic = EventTopic;

  void startAfter(Seq seq) { keptAfter_ = latest_ = seq; }
  // Clients cannot resume from a number that the lost log had reached, as it may mean either event.
  void restartAfter(const Rewind& rewind);
  Seq latest() const { return latest_; }
  // Whether every event after `seq` is still at hand.
  bool remembers(Seq seq) const { return seq >= keptAfter_ && seq <= latest_; }

  // What a channel may be sent, from its first subscription until forget().
  Viewer& viewerOf(const ChannelPtr& channel) { return viewers_[channel]; }
  void forget(const ChannelPtr& channel) { viewers_.erase(channel); }

  // First sends what came after `after`.
  void subscribe(const ChannelPtr& channel, Topic topic, Seq after);
  void unsubscribe(const ChannelPtr& channel, Topic topic);
  void add(const std::vector<Event>& events);
  // Sends what was added since the last time.
  void flush();

 private:
  Notice noticeOf(const Event& event);
  void send(const Notice& notice, Topic topic);

  std::unordered_map<ChannelPtr, Viewer> viewers_;
  std::map<Topic, Audience> audiences_;
  std::map<Topic, std::vector<std::string>> unsent_;
  std::deque<Notice> kept_;
  Seq keptAfter_ = 0;
  Seq latest_ = 0;
};

}  // namespace lavex::api
