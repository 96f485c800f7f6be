#include "api/service/market_queues.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

namespace lavex {
namespace {

// This bounds the work that is lost when a run does not go as priced.
constexpr std::size_t kPendingRunsMax = 32;
// While a run waits for the writer, fewer requests than this are not worth a change of thread.
constexpr std::size_t kEarlyRunLengthMin = 8;
// With several servers, a turn takes no more runs after this, so that the others get theirs.
constexpr std::int64_t kSharedTurnMsMax = 5;
// Each run copies these. Forgetting them only costs some pricing again.
constexpr std::size_t kShortBalancesMax = 1024;

template <typename Submissions>
void putBack(Submissions& submissions, std::deque<Submission>& waiting) {
  waiting.insert(waiting.begin(), std::move_iterator(submissions.begin()),
                 std::move_iterator(submissions.end()));
}

PendingTraders tradersOf(const std::deque<std::shared_ptr<Run>>& runs) {
  PendingTraders traders;
  for (const auto& run : runs) traders.add(run->traders());
  return traders;
}

}  // namespace

void MarketQueues::submit(Id market, Submission submission) {
  Lock lock(mutex_);
  Queue& queue = queueOf(market);
  queue.waiting.push_back(std::move(submission));
  advance(std::move(lock), queue);
}

void MarketQueues::checkOrders(Id market) {
  Lock lock(mutex_);
  Queue& queue = queueOf(market);
  queue.checksOrders = true;
  advance(std::move(lock), queue);
}

MarketQueues::Queue& MarketQueues::queueOf(Id market) {
  const auto [place, isNew] = queues_.try_emplace(market);
  if (isNew) ready_.push_back(market);
  return place->second;
}

void MarketQueues::advance(Lock lock, Queue& queue) {
  if (!queue.turn) return startTurns(std::move(lock));
  if (queue.turn->isPricing) return;
  if (queue.turn->pending.empty()) return endTurn(std::move(lock), queue);
  if (!canPriceAhead(queue)) return;
  const TurnPtr turn = queue.turn;
  turn->isPricing = true;
  lock.unlock();
  startRun(turn);
}

bool MarketQueues::canPriceAhead(const Queue& queue) const {
  const Turn& turn = *queue.turn;
  if (queue.waiting.empty() || queue.checksOrders || !turn.takesMoreRuns || turn.isSpoiled ||
      turn.pending.size() >= kPendingRunsMax) {
    return false;
  }
  const bool isWriterBehind = turn.pending.size() > 1;
  if (isWriterBehind && queue.waiting.size() < kEarlyRunLengthMin) return false;
  if (context_.database.isShared() &&
      context_.scheduler->now() - turn.startedAt >= kSharedTurnMsMax) {
    return false;
  }
  return std::ranges::none_of(turn.pending, [&](const RunPtr& run) {
    return run->traders().holdUp(queue.waiting.front().request(), *turn.ahead->listing);
  });
}

void MarketQueues::endTurn(Lock lock, Queue& queue) {
  const TurnPtr turn = std::move(queue.turn);
  putBack(turn->stale, queue.waiting);
  queue.wasStale = turn->isSpoiled;
  if (queue.waiting.empty() && !queue.checksOrders) {
    queues_.erase(turn->market);
  } else {
    ready_.push_back(turn->market);
  }
  --turns_;
  if (turn->lock) {
    lock.unlock();
    turn->lock.reset();
    lock.lock();
  }
  startTurns(std::move(lock));
}

void MarketQueues::startTurns(Lock lock) {
  // With several servers, each turn holds a connection for its lock.
  const std::size_t turnsMax =
      context_.database.isShared() ? kPricingThreads : std::numeric_limits<std::size_t>::max();
  while (!ready_.empty() && turns_ < turnsMax) {
    const auto turn = std::make_shared<Turn>();
    turn->market = ready_.front();
    turn->isPricing = true;
    queues_.at(turn->market).turn = turn;
    ready_.pop_front();
    ++turns_;
    lock.unlock();
    startRun(turn);
    lock.lock();
  }
}

void MarketQueues::startRun(const TurnPtr& turn) {
  context_.scheduler->post(Pool::pricing, [this, turn] { takeRun(turn); });
}

void MarketQueues::takeRun(const TurnPtr& turn) {
  const auto run = std::make_shared<Run>();
  std::deque<Submission> waiting;
  bool goesOn = false;
  const std::exception_ptr error =
      context_.errorOf([&] { goesOn = priceRun(*turn, *run, waiting); });

  Lock lock(mutex_);
  Queue& queue = queues_.at(turn->market);
  turn->takesMoreRuns = goesOn;
  if (error) {
    std::ranges::move(std::exchange(queue.waiting, {}), std::back_inserter(waiting));
    queue.checksOrders = false;
    lock.unlock();
    run->answer(error);
    for (Submission& submission : waiting) submission.answer(error);
    lock.lock();
  } else {
    putBack(waiting, queue.waiting);
  }
  if (!error && !run->isEmpty()) {
    turn->pending.push_back(run);
    lock.unlock();
    commit(turn, run);
    lock.lock();
  }
  turn->isPricing = false;
  advance(std::move(lock), queue);
}

bool MarketQueues::priceRun(Turn& turn, Run& run, std::deque<Submission>& waiting) {
  const bool isFirst = !turn.ahead;
  if (isFirst) {
    turn.lock = context_.database.lockMarket(turn.market);
    turn.startedAt = context_.scheduler->now();
  }
  Lock lock(mutex_);
  Queue& queue = queues_.at(turn.market);
  waiting.swap(queue.waiting);
  const bool checksOrders = isFirst && std::exchange(queue.checksOrders, false);
  const bool follows = isFirst && (turn.lock || queue.wasStale);
  const PendingTraders earlier = tradersOf(turn.pending);
  const ShortBalances shortBalances = queue.shortBalances;
  lock.unlock();

  if (follows) feed_.follow();
  // The committed market, without this turn's runs that are still in flight.
  const MarketPtr durable = feed_.market(turn.market);
  Market& market = isFirst ? turn.ahead.emplace(*durable) : *turn.ahead;
  if (market.edition != durable->edition) return false;
  market.lastEvent = durable->lastEvent;
  if (isFirst && (checksOrders || market.ordersDue)) run.priceDueFills(market);
  run.priceFrom(waiting, market, earlier, shortBalances, *context_.scheduler);
  return run.onlyTrades();
}

void MarketQueues::commit(const TurnPtr& turn, const RunPtr& run) {
  const auto execute = [turn, run](Store& store, const CommandContext& commandContext) {
    if (turn->isSpoiled) return run->skip();
    turn->isSpoiled = !run->execute(store, commandContext);
  };
  writer_.submit(
      {execute, [this, turn, run](const std::exception_ptr& error) { endRun(*turn, *run, error); },
       [market = turn->market](Deadlines& deadlines) { return deadlines.meetMarket(market); }});
}

void MarketQueues::endRun(Turn& turn, Run& run, const std::exception_ptr& error) {
  if (error) turn.isSpoiled = true;
  // First, so that those who come straight back can join the next run.
  Run::Remains remains = run.answer(error);
  context_.repricings += std::ssize(remains.stale);

  Lock lock(mutex_);
  Queue& queue = queues_.at(turn.market);
  std::ranges::move(remains.stale, std::back_inserter(turn.stale));
  if (queue.shortBalances.size() > kShortBalancesMax) queue.shortBalances.clear();
  for (const auto& [account, balance] : remains.balances) {
    if (balance) {
      queue.shortBalances[account] = *balance;
    } else {
      queue.shortBalances.erase(account);
    }
  }
  queue.checksOrders = queue.checksOrders || remains.lostFills;
  std::erase_if(turn.pending, [&](const RunPtr& other) { return other.get() == &run; });
  advance(std::move(lock), queue);
}

}  // namespace lavex
