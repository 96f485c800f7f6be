#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "api/service/batch.h"
#include "api/service/feed.h"
#include "api/service/writer.h"

namespace lavex {

// Each market's priced requests, in order of arrival. In a turn, workers price one batch after
// another, each on what the one before would leave, while the writer commits the earlier ones. If a
// request does not go as priced, the turn ends and those after it go back to the front of the
// queue. A turn also ends where the next request needs another pool. Thread-safe.
//
//   no turn --> pricing <--> open --------+
//      ^           |                      | every batch is answered
//      |           +-------> draining ----+
//      +----------------------------------+
class MarketQueues {
 public:
  MarketQueues(ServiceContext& context, Feed& feed, Writer& writer)
      : context_(context), feed_(feed), writer_(writer) {}

  void submit(Id market, Submission submission);
  // Has the market's next turn start with the fills that are due.
  void checkOrders(const Market& market);

 private:
  using BatchPtr = std::shared_ptr<Batch>;

  enum class Phase : std::uint8_t {
    // A worker is pricing a batch, and alone may touch the turn's `lock` and `ahead`.
    pricing,
    // Another batch may be priced on those in flight.
    open,
    // No further batch may.
    draining
  };

  struct Turn {
    Id market = 0;
    Pool pool = Pool::pricing;
    Phase phase = Phase::pricing;
    Time startedAt = 0;
    // Keeps other servers from pricing this market.
    std::shared_ptr<void> lock;
    // The market as the batches so far would leave it.
    std::optional<Market> ahead;
    // The job of pricing its fills again, should the writer find them stale.
    Job fills;
    // The batches that are priced and not yet answered, oldest first.
    std::deque<BatchPtr> inFlight;
    std::vector<Submission> stale;
    // Set by the writer once a batch has not gone as priced.
    std::atomic<bool> invalidated = false;
  };
  using TurnPtr = std::shared_ptr<Turn>;

  // Exists while the market has a turn, or waits for one.
  struct Queue {
    std::deque<Submission> waiting;
    // The job of pricing the fills that may be due, which come first in the next turn.
    std::optional<Job> fills;
    bool wasInvalidated = false;
    ShortBalances shortBalances;
    TurnPtr turn;
  };

  // What a worker takes from a queue to price a batch.
  struct PricingInputs {
    std::optional<Job> fills;
    // Whether the cached market may be behind the log.
    bool mayBeBehind = false;
    PendingTraders traders;
    ShortBalances shortBalances;
  };

  // The turns that a worker is to price a batch for, each with the demand of its first job.
  using DueTurns = std::vector<std::pair<TurnPtr, Demand>>;

  // Applies `change` to the market's queue, and makes the transitions that are then due.
  template <typename Change>
  void update(Id market, const Change& change);

  // The caller of these holds `mutex_`.
  Queue& queueOf(Id market);
  bool canPriceAhead(const Queue& queue) const;
  TurnPtr endTurn(Queue& queue);
  DueTurns startTurns();

  // These lock `mutex_` themselves.
  void work(const TurnPtr& turn);
  PricingInputs takeWaiting(const Turn& turn, std::deque<Submission>& waiting);
  // Returns the turn's next phase.
  Phase price(Turn& turn, Batch& batch, std::deque<Submission>& waiting);
  void commit(const TurnPtr& turn, const BatchPtr& batch, std::deque<Submission> unpriced);
  void failAll(Id market, Batch& batch, std::deque<Submission> unpriced,
               const std::exception_ptr& error);
  void answer(Turn& turn, Batch& batch, const std::exception_ptr& error);

  ServiceContext& context_;
  Feed& feed_;
  Writer& writer_;
  std::mutex mutex_;
  std::unordered_map<Id, Queue> queues_;
  // The markets that wait for a turn, and how many have one in the pricing pool.
  std::deque<Id> ready_;
  std::size_t quickTurns_ = 0;
};

}  // namespace lavex
