#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "api/service/context.h"
#include "engine/exchange/deadlines.h"
#include "storage/store.h"

namespace lavex {

struct Write {
  // Runs inside a transaction, as the operator. It runs again if that has to start over.
  std::function<void(Store&, const CommandContext&)> run;
  // Null once the transaction is durable and published.
  std::function<void(const std::exception_ptr&)> done;
  // Meets the deadlines that must come before it, if any can. Until that succeeds, it is put off.
  std::function<bool(Deadlines&)> meetDeadlines;
};

// Group commit: whatever arrives during one transaction makes up the next, and shares its flush.
// Each transaction first meets the deadlines that have passed, so nothing slips in after a close.
// Where those are too many for one, only the writes that they concern wait for them.
class Writer {
 public:
  Writer(ServiceContext& context, std::function<void(Commit)> committed);

  // Thread-safe. Writes that wait for the same deadlines run in the order in which they come.
  void submit(Write write);

 private:
  void commitWaiting();
  // Returns whether there is anything to commit: a write, or the deadlines that it `isBehind` with.
  bool takeWaiting(std::vector<Write>& batch, bool isBehind);
  // Answers and removes the writes of `batch` that are not put off, or just one that threw. Returns
  // whether it left deadlines unmet.
  bool commit(std::vector<Write>& batch);
  // Returns whether that was all of them.
  bool meetDeadlines(const CommandContext& commandContext);

  ServiceContext& context_;
  std::function<void(Commit)> committed_;
  Store store_;
  std::mutex mutex_;
  std::vector<Write> waiting_;
  bool isRunning_ = false;
};

}  // namespace lavex
