#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "api/service/feed.h"
#include "api/service/run.h"
#include "api/service/writer.h"

namespace lavex {

// Each market's priced requests, in order of arrival. In a turn, workers price one run after
// another, each on what the one before would leave, while the writer commits the earlier ones. If a
// request does not go as priced, the turn ends and those after it go back to the front of the
// queue. Thread-safe.
class MarketQueues {
 public:
  MarketQueues(ServiceContext& context, Feed& feed, Writer& writer)
      : context_(context), feed_(feed), writer_(writer) {}

  void submit(Id market, Submission submission);
  // Has the market's next turn start with the fills that are due.
  void checkOrders(Id market);

 private:
  using Lock = std::unique_lock<std::mutex>;
  using RunPtr = std::shared_ptr<Run>;

  struct Turn {
    Id market = 0;
    Time startedAt = 0;
    // These two belong to the worker while `isPricing`. `ahead` is what the runs so far would
    // leave.
    std::shared_ptr<void> lock;
    std::optional<Market> ahead;
    bool isPricing = false;
    bool takesMoreRuns = true;
    // The runs that are priced and not yet answered, oldest first.
    std::deque<RunPtr> pending;
    std::vector<Submission> stale;
    // Set by the writer once a run has not gone as priced.
    std::atomic<bool> isSpoiled = false;
  };
  using TurnPtr = std::shared_ptr<Turn>;

  // Exists while the market has a turn, or waits for one.
  struct Queue {
    std::deque<Submission> waiting;
    bool checksOrders = false;
    bool wasStale = false;
    ShortBalances shortBalances;
    TurnPtr turn;
  };

  Queue& queueOf(Id market);
  // Starts the next run of the market's turn, or ends the turn, if it is time for either.
  void advance(Lock lock, Queue& queue);
  bool canPriceAhead(const Queue& queue) const;
  void endTurn(Lock lock, Queue& queue);
  void startTurns(Lock lock);
  void startRun(const TurnPtr& turn);
  void takeRun(const TurnPtr& turn);
  // Returns whether the turn can go on after this run.
  bool priceRun(Turn& turn, Run& run, std::deque<Submission>& waiting);
  void commit(const TurnPtr& turn, const RunPtr& run);
  void endRun(Turn& turn, Run& run, const std::exception_ptr& error);

  ServiceContext& context_;
  Feed& feed_;
  Writer& writer_;
  std::mutex mutex_;
  std::unordered_map<Id, Queue> queues_;
  // The markets that wait for a turn, and how many have one.
  std::deque<Id> ready_;
  std::size_t turns_ = 0;
};

}  // namespace lavex
