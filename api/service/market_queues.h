#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "api/service/feed.h"
#include "api/service/submission.h"
#include "api/service/writer.h"
#include "engine/exchange/orders.h"

namespace lavex {

// Each market's priced requests, in order of arrival. In a turn, a worker prices a run of them,
// each on the state that the one before would leave, and the writer commits the run. If one does
// not go as priced, those after it go back to the front of the queue. Thread-safe.
class MarketQueues {
 public:
  MarketQueues(ServiceContext& context, Feed& feed, Writer& writer)
      : context_(context), feed_(feed), writer_(writer) {}

  void submit(Id market, Submission submission);
  // Has the market's next turn start with the fills that are due.
  void checkOrders(Id market);

 private:
  // Exists while the market has a turn, or waits for one.
  struct Queue {
    std::deque<Submission> waiting;
    bool checksOrders = false;
    bool wasStale = false;
    // The balances of accounts that lately could not pay. A bet that will fail again is priced
    // as leaving the market alone, so that it spoils no run.
    std::map<Id, Money> shortBalances;
  };

  struct Priced {
    Submission submission;
    // What it triggers.
    std::vector<Fill> fills;
    bool isExpectedToFail = false;
    Submission::Verdict verdict = Submission::Verdict::stale;
    Money balance;
  };

  struct Turn {
    Id market = 0;
    // As it was taken from the market, less the run.
    Queue queue;
    std::shared_ptr<void> lock;
    std::vector<Fill> firstFills;
    std::vector<Priced> run;
    bool lostFills = false;
  };

  Queue& queueOf(Id market);
  void startTurns(std::unique_lock<std::mutex> lock);
  void takeTurn(Id market);
  void priceRun(Turn& turn, Market market) const;
  static void commitRun(Turn& turn, Store& store, const Desk& desk);
  void endTurn(Turn& turn, const std::exception_ptr& error);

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
