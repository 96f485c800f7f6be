#include "api/service/market_queues.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

namespace lavex {
namespace {

using Verdict = Submission::Verdict;

// A run ends at either, so that its first requests are not kept waiting.
constexpr std::size_t kRunLengthMax = 256;
constexpr std::int64_t kRunPricingMsMax = 5;

bool carryOutFills(const Desk& desk, const std::vector<Fill>& fills) {
  return std::ranges::all_of(fills, [&](const Fill& fill) {
    if (!isCurrent(desk, fill)) return false;
    carryOut(desk, fill);
    return true;
  });
}

}  // namespace

void MarketQueues::submit(Id market, Submission submission) {
  std::unique_lock lock(mutex_);
  queueOf(market).waiting.push_back(std::move(submission));
  startTurns(std::move(lock));
}

void MarketQueues::checkOrders(Id market) {
  std::unique_lock lock(mutex_);
  queueOf(market).checksOrders = true;
  startTurns(std::move(lock));
}

MarketQueues::Queue& MarketQueues::queueOf(Id market) {
  const auto [place, isNew] = queues_.try_emplace(market);
  if (isNew) ready_.push_back(market);
  return place->second;
}

void MarketQueues::startTurns(std::unique_lock<std::mutex> lock) {
  // With several servers, each turn holds a connection for its lock.
  const std::size_t turnsMax =
      context_.database.isShared() ? kPricingThreads : std::numeric_limits<std::size_t>::max();
  while (!ready_.empty() && turns_ < turnsMax) {
    const Id market = ready_.front();
    ready_.pop_front();
    ++turns_;
    lock.unlock();
    context_.scheduler->post(Pool::pricing, [this, market] { takeTurn(market); });
    lock.lock();
  }
}

void MarketQueues::takeTurn(Id market) {
  const auto turn = std::make_shared<Turn>();
  turn->market = market;
  std::exception_ptr error =
      context_.errorOf([&] { turn->lock = context_.database.lockMarket(market); });
  {
    const std::lock_guard lock(mutex_);
    std::swap(turn->queue, queues_.at(market));
  }
  if (!error) {
    error = context_.errorOf([&] {
      if (turn->lock || turn->queue.wasStale) feed_.follow();
      priceRun(*turn, *feed_.market(market));
    });
  }
  if (error) {
    for (Submission& submission : std::exchange(turn->queue.waiting, {})) submission.answer(error);
  }
  if (error || (turn->run.empty() && turn->firstFills.empty())) return endTurn(*turn, error);
  writer_.submit({[turn](Store& store, const Desk& desk) { commitRun(*turn, store, desk); },
                  [this, turn](const std::exception_ptr& failure) { endTurn(*turn, failure); }});
}

void MarketQueues::priceRun(Turn& turn, Market market) const {
  Queue& queue = turn.queue;
  const Time start = context_.scheduler->now();
  if (queue.checksOrders || market.ordersDue) turn.firstFills = priceFills(market);
  bool hasFills = !turn.firstFills.empty();
  turn.run.reserve(std::min(queue.waiting.size(), kRunLengthMax));
  while (!queue.waiting.empty() && turn.run.size() < kRunLengthMax) {
    const Request& next = queue.waiting.front().request();
    const Id actor = next.actor;
    const bool isSale = std::holds_alternative<Sell>(next.command);
    const bool isTrade = isSale || std::holds_alternative<PlaceBet>(next.command);
    // A sale or a bet for points reads its position from the database, so all its trader's trades
    // must be there.
    const auto isOwn = [&](const Priced& earlier) {
      return earlier.submission.request().actor == actor;
    };
    const bool netsPosition = isSale || (isTrade && market.listing->cap);
    if (netsPosition && (hasFills || std::ranges::any_of(turn.run, isOwn))) return;

    Priced& priced = turn.run.emplace_back(Priced{std::move(queue.waiting.front())});
    queue.waiting.pop_front();
    priced.submission.priceOn(&market);
    if (!isTrade) return;
    const Price* price = priced.submission.price();
    const auto known = queue.shortBalances.find(actor);
    if (price != nullptr && price->changesMarket() &&
        (known == queue.shortBalances.end() || price->cost <= known->second)) {
      market.state = price->after;
      ++market.version;
      priced.fills = priceFills(market);
      hasFills = hasFills || !priced.fills.empty();
    } else if (price != nullptr && price->changesMarket()) {
      priced.isExpectedToFail = true;
    }
    if (context_.scheduler->now() - start >= kRunPricingMsMax) return;
  }
}

void MarketQueues::commitRun(Turn& turn, Store& store, const Desk& desk) {
  for (Priced& priced : turn.run) priced.verdict = Verdict::stale;
  turn.lostFills = !carryOutFills(desk, turn.firstFills);
  if (turn.lostFills) return;
  for (Priced& priced : turn.run) {
    const Price* price = priced.submission.price();
    priced.verdict = priced.submission.carryOut(store, desk);
    if (priced.verdict == Verdict::stale) return;
    if (priced.verdict == Verdict::done) {
      // No fills were priced for one that was expected to fail.
      turn.lostFills = priced.isExpectedToFail || !carryOutFills(desk, priced.fills);
      if (turn.lostFills) return;
    } else if (price != nullptr) {
      const Id currency = desk.market(turn.market).listing->currency;
      priced.balance = desk.balance(priced.submission.request().actor, currency);
      // Version numbers alone would not tell that what follows was priced on its state.
      if (!priced.isExpectedToFail) return;
    }
  }
}

void MarketQueues::endTurn(Turn& turn, const std::exception_ptr& error) {
  turn.lock.reset();
  Queue& rest = turn.queue;
  rest.wasStale = false;
  while (!error && !turn.run.empty() && turn.run.back().verdict == Verdict::stale) {
    rest.waiting.push_front(std::move(turn.run.back().submission));
    turn.run.pop_back();
    rest.wasStale = true;
    ++context_.repricings;
  }
  for (const Priced& priced : turn.run) {
    const Id actor = priced.submission.request().actor;
    if (priced.verdict == Verdict::done) rest.shortBalances.erase(actor);
    if (priced.verdict == Verdict::refused && priced.submission.price() != nullptr) {
      rest.shortBalances[actor] = priced.balance;
    }
  }
  rest.checksOrders = !error && turn.lostFills;
  rest.wasStale = rest.wasStale || rest.checksOrders;
  // First, so that those who come straight back can join the next run.
  for (Priced& priced : turn.run) priced.submission.answer(error);

  std::unique_lock lock(mutex_);
  Queue& queue = queues_.at(turn.market);
  std::ranges::move(queue.waiting, std::back_inserter(rest.waiting));
  rest.checksOrders = rest.checksOrders || queue.checksOrders;
  if (rest.waiting.empty() && !rest.checksOrders) {
    queues_.erase(turn.market);
  } else {
    queue = std::move(rest);
    ready_.push_back(turn.market);
  }
  --turns_;
  startTurns(std::move(lock));
}

}  // namespace lavex
