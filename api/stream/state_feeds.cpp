#include "api/stream/state_feeds.h"

#include <algorithm>

#include "api/wire/ids.h"
#include "api/wire/views.h"

namespace lavex::api {
namespace {

constexpr std::chrono::milliseconds kStateInterval{250};

}  // namespace

bool StateFeeds::Feed::update(const Market& market, Detail detail) {
  const std::pair now(market.version, market.edition);
  if (now <= sent) return false;
  sent = now;
  message = shared({json::objectOf([&](json::Writer& out) {
    out.field("type", "state");
    out.field("marketId", idText(market.id));
    out.field("version", market.version);
    out.field("edition", idText(market.edition));
    out.field("at", market.changedAt);
    writeState(out, *market.state, detail);
  })});
  return true;
}

void StateFeeds::subscribe(const ChannelPtr& channel, const Market& market, Detail detail) {
  unsubscribe(channel, market.id);
  Feed& feed = watches_[market.id].feeds[detail];
  // A crowd that arrives together shares one message, which is at most an interval old.
  if (!feed.message) {
    feed.update(market, detail);
    changed_.insert(market.id);
  }
  feed.audience.insert(channel);
  channel->send(feed.message);
}

void StateFeeds::unsubscribe(const ChannelPtr& channel, Id market) {
  const auto watch = watches_.find(market);
  if (watch == watches_.end()) return;
  auto& feeds = watch->second.feeds;
  for (auto& [detail, feed] : feeds) feed.audience.erase(channel);
  std::erase_if(feeds, [](const auto& entry) { return entry.second.audience.empty(); });
  if (!feeds.empty()) return;
  watches_.erase(watch);
  changed_.erase(market);
}

void StateFeeds::add(const std::vector<Event>& events) {
  for (const Event& event : events) {
    if (watches_.contains(event.market)) changed_.insert(event.market);
  }
}

StateFeeds::Clock::time_point StateFeeds::flush() {
  const Clock::time_point now = Clock::now();
  Clock::time_point soonest = now + std::chrono::hours(1);
  std::erase_if(changed_, [&](Id market) {
    Clock::time_point& nextAt = watches_.at(market).nextAt;
    if (nextAt > now) {
      soonest = std::min(soonest, nextAt);
      return false;
    }
    nextAt = now + kStateInterval;
    fetch_(market);
    return true;
  });
  return soonest;
}

void StateFeeds::publish(const Market& market) {
  const auto watch = watches_.find(market.id);
  if (watch == watches_.end()) return;
  for (auto& [detail, feed] : watch->second.feeds) {
    if (!feed.update(market, detail)) continue;
    for (const ChannelPtr& channel : feed.audience) channel->send(feed.message);
  }
}

}  // namespace lavex::api
