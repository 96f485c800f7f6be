#pragma once

#include <compare>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "api/service/service.h"
#include "api/stream/audience.h"
#include "api/wire/shares.h"

namespace lavex::api {

inline constexpr std::size_t kEventsKeptMax = 10'000;

// The numbered feeds, which miss no event: of one market, of all, or of one account's balance.
class EventFeeds {
 public:
  struct Topic {
    bool ofAccount = false;
    // 0 for all markets.
    Id id = 0;
    auto operator<=>(const Topic&) const = default;
  };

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
  // As much of an event as its messages show.
  struct Notice {
    Seq seq = 0;
    Time at = 0;
    // Empty if the market's feed does not show it.
    std::string_view kind;
    Id market = 0;
    Version version = 0;
    Id account = 0;
    Id question = 0;
    Id visibility = kEveryone;
    // What the account gained, and for a trade its stake or cash.
    Money amount;
    std::optional<Money> traded;
    // Set for an entry in the account's ledger of credits.
    std::optional<Money> balance;
    // The latent's JSON. It is only computed while someone listens.
    std::string latent;
    std::optional<TradeFacts> trade;

    std::vector<Topic> topics() const;
    std::string message(Topic topic) const;
  };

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
