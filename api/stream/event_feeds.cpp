#include "api/stream/event_feeds.h"

#include <algorithm>

#include "api/wire/views.h"

namespace lavex::api {

Notice EventFeeds::noticeOf(const Event& event) {
  Notice notice(event, event.listing.get(), event.after ? &event.after->roster() : nullptr);
  if (event.after && (audiences_.contains({Topic::Kind::market, 0}) ||
                      audiences_.contains({Topic::Kind::market, event.market}))) {
    notice.latent = json::objectOf([&](json::Writer& out) {
      writeLatentView(out, event.after->view(Detail::latent), Detail::latent);
    });
  }
  return notice;
}

void EventFeeds::subscribe(const ChannelPtr& channel, Topic topic, Seq after) {
  flush();
  std::vector<std::string> missed;
  for (auto notice = std::ranges::upper_bound(kept_, after, {}, &Notice::seq);
       notice != kept_.end(); ++notice) {
    if (std::ranges::count(notice->topics(), topic) > 0 &&
        viewerOf(channel).sees(notice->visibility)) {
      missed.push_back(notice->message(topic));
    }
  }
  if (!missed.empty()) channel->send(shared(std::move(missed)));
  audiences_[topic].insert(channel);
}

void EventFeeds::unsubscribe(const ChannelPtr& channel, Topic topic) {
  flush();
  const auto found = audiences_.find(topic);
  if (found == audiences_.end()) return;
  found->second.erase(channel);
  if (found->second.empty()) audiences_.erase(found);
}

void EventFeeds::restartAfter(const Rewind& rewind) {
  kept_.clear();
  latest_ = rewind.last;
  keptAfter_ = std::max(rewind.last, rewind.seen + 1);
}

void EventFeeds::add(const std::vector<Event>& events) {
  for (const Event& event : events) {
    latest_ = event.seq;
    Notice notice = noticeOf(event);
    if (notice.kind.empty() && !notice.balance) continue;
    for (const Topic topic : notice.topics()) {
      if (audiences_.contains(topic)) send(notice, topic);
    }
    kept_.push_back(std::move(notice));
    if (kept_.size() <= kEventsKeptMax) continue;
    keptAfter_ = std::max(keptAfter_, kept_.front().seq);
    kept_.pop_front();
  }
}

void EventFeeds::send(const Notice& notice, Topic topic) {
  if (notice.visibility == kEveryone) return unsent_[topic].push_back(notice.message(topic));
  // Earlier public events are sent first, to keep the order.
  flush();
  const http::Messages message = shared({notice.message(topic)});
  for (const ChannelPtr& channel : audiences_.at(topic)) {
    if (viewerOf(channel).sees(notice.visibility)) channel->send(message);
  }
}

void EventFeeds::flush() {
  for (auto& [topic, messages] : unsent_) broadcast(audiences_.at(topic), std::move(messages));
  unsent_.clear();
}

}  // namespace lavex::api
