#include "api/service/feed.h"

#include <map>
#include <memory>
#include <utility>

namespace lavex {
namespace {

constexpr std::size_t kFollowedEventsMax = 2000;

}  // namespace

Feed::Feed(ServiceContext& context) : context_(context) {
  context.database.read([&](Queries& queries) { lastSeq_ = queries.lastSeq(); });
}

Seq Feed::subscribe(Listener listener) {
  const std::lock_guard lock(mutex_);
  listeners_.push_back(std::move(listener));
  return lastSeq_;
}

void Feed::publish(Commit commit) {
  if (commit.events.empty()) return;
  for (const MarketPtr& market : commit.markets) markets_.keep(market, markets_.generation());
  if (commit.events.front().seq <= lastSeq() + 1) {
    const std::lock_guard lock(mutex_);
    deliver(std::move(commit.events));
    return;
  }
  try {
    follow();
  } catch (const std::exception&) {
    // The commit is durable all the same, and the next tick delivers its events.
    context_.warnOfCurrentError();
  }
}

void Feed::follow() {
  for (bool isBehind = true; isBehind;) {
    const std::int64_t generation = markets_.generation();
    std::vector<Event> events;
    // Read before the transaction starts, so that it is never ahead of what that sees.
    const Seq delivered = lastSeq_;
    context_.database.read([&](Queries& queries) {
      events = queries.eventsAfter(delivered, kFollowedEventsMax);
      std::map<Id, MarketPtr> changed;
      for (Event& event : events) {
        if (event.market != 0) changed.try_emplace(event.market);
        if (event.version == 0) continue;
        event.after = stateAfter(queries.stateAt(event.market, event.version - 1), event);
        context_.database.states().add(event);
      }
      for (auto& [id, market] : changed) {
        market = queries.market(id);
        markets_.keep(market, generation);
      }
      for (Event& event : events) {
        if (event.is<Traded>()) event.listing = changed.at(event.market)->listing;
      }
    });
    if (events.empty()) return;
    isBehind = events.size() == kFollowedEventsMax;
    const std::lock_guard lock(mutex_);
    deliver(std::move(events));
  }
}

void Feed::followThen(std::function<void(std::exception_ptr)> done) {
  {
    const std::lock_guard lock(waitersMutex_);
    waiters_.push_back(std::move(done));
    if (std::exchange(isFollowing_, true)) return;
  }
  context_.scheduler->post(Pool::reading, [this] { followForWaiters(); });
}

void Feed::followForWaiters() {
  while (true) {
    std::unique_lock lock(waitersMutex_);
    const auto waiters = std::exchange(waiters_, {});
    isFollowing_ = !waiters.empty();
    if (!isFollowing_) return;
    lock.unlock();
    const std::exception_ptr error = context_.errorOf([&] { follow(); });
    for (const auto& done : waiters) done(error);
  }
}

MarketPtr Feed::market(Id id) {
  MarketPtr market = markets_.find(id);
  if (market) return market;
  const std::int64_t generation = markets_.generation();
  context_.database.read([&](Queries& queries) { market = queries.market(id); });
  markets_.keep(market, generation);
  return market;
}

void Feed::deliver(std::vector<Event> events) {
  std::erase_if(events, [&](const Event& event) { return event.seq <= lastSeq(); });
  if (events.empty()) return;
  const Seq last = events.back().seq;
  const EventBatch batch = std::make_shared<const std::vector<Event>>(std::move(events));
  for (const Listener& listener : listeners_) listener(batch);
  lastSeq_ = last;
}

}  // namespace lavex
