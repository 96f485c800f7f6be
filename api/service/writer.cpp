#include "api/service/writer.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

namespace lavex {
namespace {

// Of each kind, for one transaction.
constexpr std::int64_t kDeadlinesReadMax = 300;

// Moves the writes that must wait to the end of `batch`, and returns the first of them.
std::vector<Write>::iterator putOffOverdue(std::vector<Write>& batch,
                                           const CommandContext& commandContext) {
  Deadlines deadlines(commandContext);
  auto firstPutOff = batch.begin();
  for (auto write = batch.begin(); write != batch.end(); ++write) {
    if (write->meetDeadlines && !write->meetDeadlines(deadlines)) continue;
    std::rotate(firstPutOff++, write, write + 1);
  }
  return firstPutOff;
}

}  // namespace

Writer::Writer(ServiceContext& context, std::function<void(Commit)> committed)
    : context_(context),
      committed_(std::move(committed)),
      store_([&context] { return context.database.connect(); }, context.database.states(),
             context.database.logWatch()) {}

void Writer::submit(Write write) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(write));
    if (std::exchange(isRunning_, true)) return;
  }
  context_.scheduler->post(Pool::writing, [this] { commitWaiting(); });
}

void Writer::commitWaiting() {
  std::vector<Write> batch;
  for (bool isBehind = false; takeWaiting(batch, isBehind);) isBehind = commit(batch);
}

bool Writer::takeWaiting(std::vector<Write>& batch, bool isBehind) {
  const std::lock_guard lock(mutex_);
  std::ranges::move(waiting_, std::back_inserter(batch));
  waiting_.clear();
  isRunning_ = !batch.empty() || (isBehind && !context_.isStopping);
  return isRunning_;
}

bool Writer::commit(std::vector<Write>& batch) {
  const auto start = std::chrono::steady_clock::now();
  auto end = batch.end();
  auto running = end;
  bool isBehind = false;
  Commit commit;
  try {
    store_.begin();
    const CommandContext commandContext{store_.books(), context_.rules, context_.scheduler->now()};
    isBehind = !meetDeadlines(commandContext);
    if (isBehind) end = putOffOverdue(batch, commandContext);
    for (running = batch.begin(); running != end; ++running) running->run(store_, commandContext);
    commit = store_.commit();
  } catch (const std::exception& error) {
    store_.abandon();
    ++context_.failedCommits;
    // A fault in one write must not fail those that only share its transaction.
    const bool isOwnFault = running != end && dynamic_cast<const sql::Failure*>(&error) == nullptr;
    const auto first = isOwnFault ? running : batch.begin();
    const auto last = isOwnFault ? running + 1 : batch.end();
    const std::exception_ptr reported = context_.reported(std::current_exception());
    for (auto write = first; write != last; ++write) write->done(reported);
    batch.erase(first, last);
    return false;
  }
  ++context_.commits;
  context_.commitMicros +=
      (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  committed_(std::move(commit));
  for (auto write = batch.begin(); write != end; ++write) write->done(nullptr);
  batch.erase(batch.begin(), end);
  return isBehind;
}

bool Writer::meetDeadlines(const CommandContext& commandContext) {
  const Time next = store_.nextDeadline();
  if (next == 0 || next > commandContext.now) return true;
  Deadlines deadlines(commandContext);
  const auto meetAll = [&](std::string_view table, bool (Deadlines::*meet)(Id)) {
    const std::vector<Id> due = store_.idsDue(table, commandContext.now, kDeadlinesReadMax);
    return std::ranges::all_of(due, [&](Id id) { return (deadlines.*meet)(id); }) &&
           std::ssize(due) < kDeadlinesReadMax;
  };
  return meetAll("questions", &Deadlines::meetQuestion) &&
         meetAll("orders", &Deadlines::meetOrder) &&
         meetAll("tournaments", &Deadlines::meetTournament);
}

}  // namespace lavex
