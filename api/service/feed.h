#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "api/service/context.h"
#include "api/service/market_cache.h"
#include "storage/store.h"

namespace lavex {

// What is durable, whichever process wrote it: each event once and in order, and each market's
// latest version. Thread-safe.
class Feed {
 public:
  using Listener = std::function<void(const EventBatch&)>;

  explicit Feed(ServiceContext& context);

  Seq subscribe(Listener listener);
  Seq lastSeq() const { return lastSeq_; }

  // What this process has just committed.
  void publish(Commit commit);
  // Reads what other processes have committed, up to now.
  void follow();
  // The same on a reading thread, once for all who ask at the same time.
  void followThen(std::function<void(std::exception_ptr)> done);

  MarketPtr cachedMarket(Id id) const { return markets_.find(id); }
  // May read the database.
  MarketPtr market(Id id);

 private:
  void followForWaiters();
  // With the mutex held.
  void deliver(std::vector<Event> events);

  ServiceContext& context_;
  MarketCache markets_;
  std::mutex mutex_;
  std::vector<Listener> listeners_;
  std::atomic<Seq> lastSeq_;
  std::mutex waitersMutex_;
  std::vector<std::function<void(std::exception_ptr)>> waiters_;
  bool isFollowing_ = false;
};

}  // namespace lavex
