#include "api/stream/event_feeds.h"

#include <algorithm>

#include "api/wire/ids.h"
#include "api/wire/views.h"

namespace lavex::api {
namespace {

// This keeps the message of a sale across a large market small, in sending and in memory.
constexpr std::size_t kShareCountsSentMax = 1000;

std::string_view kindOf(const Event& event) {
  if (const auto* trade = event.as<Traded>()) return trade->isSale() ? "sale" : "bet";
  if (event.is<MarketOpened>()) return "opened";
  if (event.is<IndicatorAdded>()) return "indicator";
  if (event.is<LiquidityRaised>()) return "liquidity";
  if (event.is<IndicatorChanged, PricesFixed>()) return "question";
  if (event.is<MarketEdited>()) return "edited";
  if (event.is<IndicatorProposed, ProposalDecided>()) return "proposal";
  if (event.is<OrderPlaced, OrderEnded>()) return "order";
  if (event.is<CommentPosted, CommentHidden>()) return "comment";
  if (event.is<MarketCancelled>()) return "cancelled";
  return event.is<MarketSettled>() ? "settled" : "";
}

}  // namespace

std::vector<EventFeeds::Topic> EventFeeds::Notice::topics() const {
  std::vector<Topic> all;
  if (!kind.empty()) all = {{false, 0}, {false, market}};
  if (balance) all.push_back({true, account});
  return all;
}

std::string EventFeeds::Notice::message(Topic topic) const {
  return json::objectOf([&](json::Writer& out) {
    out.key("type").raw(topic.ofAccount ? R"("account")" : R"("event")");
    out.field("sequence", seq);
    out.field("at", at);
    if (market != 0) out.field("marketId", idText(market));
    if (topic.ofAccount) {
      out.field("amount", amount);
      return out.field("balance", balance);
    }
    out.field("event", kind);
    if (version != 0) out.field("version", version);
    if (account != 0) out.field("accountId", idText(account));
    if (question != 0) out.field("questionId", idText(question));
    out.field("amount", traded);
    if (trade) trade->write(out);
    if (!latent.empty()) out.key("latent").raw(latent);
  });
}

EventFeeds::Notice EventFeeds::noticeOf(const Event& event) {
  Notice notice{event.seq, event.at, kindOf(event), event.market, event.version, event.account};
  if (const auto* changed = event.as<IndicatorChanged>()) notice.question = changed->question;
  if (const auto* added = event.as<IndicatorAdded>()) notice.question = added->indicator.question;
  notice.visibility = event.visibility;
  notice.amount = event.amount;
  if (const auto* trade = event.as<Traded>()) {
    notice.traded = tradeAmount(event);
    notice.trade.emplace(*trade, *event.listing, event.after->roster());
    std::size_t counts = 0;
    for (const Shares& shares : trade->shares) counts += shares.micros.size();
    if (counts > kShareCountsSentMax) notice.trade->shares = decltype(TradeFacts::shares)();
  }
  if (event.isEntry() && event.currency == kCredits) notice.balance = event.balance;
  if (event.after &&
      (audiences_.contains({false, 0}) || audiences_.contains({false, event.market}))) {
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
