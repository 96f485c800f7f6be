#include "api/service/market_queues.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

namespace lavex {
namespace {

// This bounds the work that is lost when a batch does not go as priced.
constexpr std::size_t kBatchesInFlightMax = 32;
// While a batch waits for the writer, fewer requests than this are not worth a change of thread.
constexpr std::size_t kEarlyBatchLengthMin = 8;
// With several servers, a turn takes no more batches after this, so that the others get theirs.
constexpr std::int64_t kSharedTurnMsMax = 5;
// Each batch copies the short balances. Forgetting them only costs some pricing again.
constexpr std::size_t kShortBalancesMax = 1024;

template <typename Submissions>
void putBack(Submissions& submissions, std::deque<Submission>& waiting) {
  waiting.insert(waiting.begin(), std::move_iterator(submissions.begin()),
                 std::move_iterator(submissions.end()));
}

// Fills that no trade has triggered count towards the fair share of the newest order's owner.
Job fillsJob(const Market& market) {
  const Id owner = market.orders.empty() ? Id() : market.orders.back().account;
  return {
      .pool = Pool::pricing, .kind = jobKind(market.id), .demand = {std::to_string(owner.value())}};
}

}  // namespace

template <typename Change>
void MarketQueues::update(Id market, const Change& change) {
  TurnPtr ended;
  DueTurns toPrice;
  {
    const std::lock_guard lock(mutex_);
    Queue& queue = queueOf(market);
    change(queue);
    if (!queue.turn) {
      toPrice = startTurns();
    } else if (queue.turn->phase != Phase::pricing && queue.turn->inFlight.empty()) {
      ended = endTurn(queue);
      toPrice = startTurns();
    } else if (queue.turn->phase == Phase::open && canPriceAhead(queue)) {
      queue.turn->phase = Phase::pricing;
      toPrice.emplace_back(queue.turn, context_.jobs.demandOf(queue.waiting.front().job()));
    }
  }
  // Outside the mutex, because releasing a market's lock calls the database.
  if (ended) ended->lock.reset();
  for (auto& [turn, demand] : toPrice) {
    context_.scheduler->post(turn->pool, [this, own = turn] { work(own); }, std::move(demand));
  }
}

void MarketQueues::submit(Id market, Submission submission) {
  update(market, [&](Queue& queue) { queue.waiting.push_back(std::move(submission)); });
}

void MarketQueues::checkOrders(const Market& market) {
  update(market.id, [&](Queue& queue) { queue.fills = fillsJob(market); });
}

MarketQueues::Queue& MarketQueues::queueOf(Id market) {
  const auto [place, isNew] = queues_.try_emplace(market);
  if (isNew) ready_.push_back(market);
  return place->second;
}

bool MarketQueues::canPriceAhead(const Queue& queue) const {
  const Turn& turn = *queue.turn;
  if (queue.waiting.empty() || queue.fills || turn.invalidated ||
      turn.inFlight.size() >= kBatchesInFlightMax ||
      context_.jobs.poolFor(queue.waiting.front().job()) != turn.pool) {
    return false;
  }
  const bool isWriterBehind = turn.inFlight.size() > 1;
  if (isWriterBehind && queue.waiting.size() < kEarlyBatchLengthMin) return false;
  if (context_.database.isShared() &&
      context_.scheduler->now() - turn.startedAt >= kSharedTurnMsMax) {
    return false;
  }
  return std::ranges::none_of(turn.inFlight, [&](const BatchPtr& batch) {
    return batch->traders().holdUp(queue.waiting.front().request(), *turn.ahead->listing);
  });
}

MarketQueues::TurnPtr MarketQueues::endTurn(Queue& queue) {
  TurnPtr turn = std::move(queue.turn);
  putBack(turn->stale, queue.waiting);
  queue.wasInvalidated = turn->invalidated;
  if (queue.waiting.empty() && !queue.fills) {
    queues_.erase(turn->market);
  } else {
    ready_.push_back(turn->market);
  }
  if (turn->pool == Pool::pricing) --quickTurns_;
  return turn;
}

MarketQueues::DueTurns MarketQueues::startTurns() {
  // With several servers, a turn holds a connection for its lock. The slower pools' turns do not
  // count, as they take it only once one of their few threads is free.
  const std::size_t quickTurnsMax =
      context_.database.isShared() ? kPricingThreads : std::numeric_limits<std::size_t>::max();
  DueTurns started;
  for (; !ready_.empty() && quickTurns_ < quickTurnsMax; ready_.pop_front()) {
    Queue& queue = queues_.at(ready_.front());
    const Job& first = queue.fills ? *queue.fills : queue.waiting.front().job();
    queue.turn = std::make_shared<Turn>();
    queue.turn->market = ready_.front();
    queue.turn->pool = context_.jobs.poolFor(first);
    if (queue.turn->pool == Pool::pricing) ++quickTurns_;
    started.emplace_back(queue.turn, context_.jobs.demandOf(first));
  }
  return started;
}

void MarketQueues::work(const TurnPtr& turn) {
  const auto batch = std::make_shared<Batch>(context_, turn->pool);
  std::deque<Submission> waiting;
  Phase next = Phase::draining;
  if (const auto error = context_.errorOf([&] { next = price(*turn, *batch, waiting); })) {
    failAll(turn->market, *batch, std::move(waiting), error);
  } else {
    commit(turn, batch, std::move(waiting));
  }
  // The phase changes only now, so that batches reach the writer in the order in which they were
  // priced.
  update(turn->market, [next](Queue& queue) { queue.turn->phase = next; });
}

MarketQueues::PricingInputs MarketQueues::takeWaiting(const Turn& turn,
                                                      std::deque<Submission>& waiting) {
  const std::lock_guard lock(mutex_);
  Queue& queue = queues_.at(turn.market);
  waiting.swap(queue.waiting);
  PricingInputs inputs{.shortBalances = queue.shortBalances};
  for (const BatchPtr& batch : turn.inFlight) inputs.traders.add(batch->traders());
  if (!turn.ahead) {
    inputs.fills = std::exchange(queue.fills, std::nullopt);
    inputs.mayBeBehind = turn.lock || queue.wasInvalidated;
  }
  return inputs;
}

MarketQueues::Phase MarketQueues::price(Turn& turn, Batch& batch, std::deque<Submission>& waiting) {
  const bool isFirst = !turn.ahead;
  if (isFirst) {
    turn.lock = context_.database.takeTurn(turn.market);
    turn.startedAt = context_.scheduler->now();
  }
  PricingInputs inputs = takeWaiting(turn, waiting);
  if (inputs.mayBeBehind) feed_.follow();
  // The committed market, without the batches still in flight.
  const MarketPtr durable = feed_.market(turn.market);
  Market& market = isFirst ? turn.ahead.emplace(*durable) : *turn.ahead;
  if (market.edition != durable->edition) return Phase::draining;
  market.lastEvent = durable->lastEvent;
  if (isFirst) turn.fills = fillsJob(market);
  if (isFirst && !inputs.fills && market.ordersDue) inputs.fills = turn.fills;
  if (inputs.fills && !batch.priceDueFills(market, *inputs.fills)) {
    update(turn.market, [&](Queue& queue) { queue.fills = std::move(inputs.fills); });
    return Phase::draining;
  }
  const bool goesOn = batch.priceFrom(waiting, market, inputs.traders, inputs.shortBalances);
  return goesOn ? Phase::open : Phase::draining;
}

void MarketQueues::commit(const TurnPtr& turn, const BatchPtr& batch,
                          std::deque<Submission> unpriced) {
  {
    const std::lock_guard lock(mutex_);
    putBack(unpriced, queues_.at(turn->market).waiting);
    if (batch->isEmpty()) return;
    turn->inFlight.push_back(batch);
  }
  const auto execute = [turn, batch](Store& store, const CommandContext& commandContext) {
    if (turn->invalidated) return batch->skip();
    turn->invalidated = !batch->execute(store, commandContext);
  };
  writer_.submit(
      {execute,
       [this, turn, batch](const std::exception_ptr& error) { answer(*turn, *batch, error); },
       [market = turn->market](Deadlines& deadlines) { return deadlines.meetMarket(market); }});
}

void MarketQueues::failAll(Id market, Batch& batch, std::deque<Submission> unpriced,
                           const std::exception_ptr& error) {
  {
    const std::lock_guard lock(mutex_);
    Queue& queue = queues_.at(market);
    std::ranges::move(std::exchange(queue.waiting, {}), std::back_inserter(unpriced));
    queue.fills.reset();
  }
  batch.answer(error);
  for (Submission& submission : unpriced) submission.answer(error);
}

void MarketQueues::answer(Turn& turn, Batch& batch, const std::exception_ptr& error) {
  if (error) turn.invalidated = true;
  // Answered first, so that callers who come straight back can join the next batch.
  Batch::CarryOver carryOver = batch.answer(error);
  context_.repricings += std::ssize(carryOver.stale);

  update(turn.market, [&](Queue& queue) {
    std::ranges::move(carryOver.stale, std::back_inserter(turn.stale));
    if (queue.shortBalances.size() > kShortBalancesMax) queue.shortBalances.clear();
    for (const auto& [account, balance] : carryOver.balances) {
      if (balance) {
        queue.shortBalances[account] = *balance;
      } else {
        queue.shortBalances.erase(account);
      }
    }
    if (carryOver.lostFills && !queue.fills) queue.fills = turn.fills;
    std::erase_if(turn.inFlight, [&](const BatchPtr& other) { return other.get() == &batch; });
  });
}

}  // namespace lavex
