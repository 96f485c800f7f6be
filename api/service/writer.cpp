#include "api/service/writer.h"

#include <chrono>
#include <utility>

#include "engine/exchange/orders.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"

namespace lavex {

Writer::Writer(ServiceContext& context, std::function<void(Commit)> committed)
    : context_(context),
      committed_(std::move(committed)),
      store_([&context] { return context.database.connect(); }, context.database.states()) {}

void Writer::submit(Write write) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(write));
    if (std::exchange(isRunning_, true)) return;
  }
  context_.scheduler->post(Pool::writing, [this] { commitWaiting(); });
}

void Writer::commitWaiting() {
  while (true) {
    std::unique_lock lock(mutex_);
    std::vector<Write> batch = std::exchange(waiting_, {});
    isRunning_ = !batch.empty();
    if (!isRunning_) return;
    lock.unlock();
    while (!batch.empty()) commit(batch);
  }
}

void Writer::commit(std::vector<Write>& batch) {
  const auto start = std::chrono::steady_clock::now();
  auto running = batch.end();
  Commit commit;
  try {
    store_.begin();
    const Desk desk{store_.books(), context_.rules, context_.scheduler->now()};
    meetDeadlines(desk);
    for (running = batch.begin(); running != batch.end(); ++running) running->run(store_, desk);
    commit = store_.commit();
  } catch (const std::exception& error) {
    store_.abandon();
    ++context_.failedCommits;
    // A fault in one write must not fail those that only share its transaction.
    const bool isOwnFault =
        running != batch.end() && dynamic_cast<const sql::Failure*>(&error) == nullptr;
    const auto first = isOwnFault ? running : batch.begin();
    const auto last = isOwnFault ? running + 1 : batch.end();
    const std::exception_ptr reported = context_.currentError();
    for (auto write = first; write != last; ++write) write->done(reported);
    batch.erase(first, last);
    return;
  }
  ++context_.commits;
  context_.commitMicros +=
      (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  committed_(std::move(commit));
  for (const Write& write : batch) write.done(nullptr);
  batch.clear();
}

void Writer::meetDeadlines(const Desk& desk) {
  const Time next = store_.nextDeadline();
  if (next == 0 || next > desk.now) return;
  for (const Id id : store_.questionsDue(desk.now)) meetDeadline(desk, desk.question(id));
  for (const Id id : store_.ordersDue(desk.now)) meetDeadline(desk, desk.books.orders.at(id));
  for (const Id id : store_.tournamentsDue(desk.now)) meetDeadline(desk, desk.tournament(id));
}

}  // namespace lavex
