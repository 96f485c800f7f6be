#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "api/service/context.h"
#include "engine/exchange/desk.h"
#include "storage/store.h"

namespace lavex {

struct Write {
  // Runs inside a transaction, at the operator's desk. It runs again if that has to start over.
  std::function<void(Store&, const Desk&)> run;
  // Null once the transaction is durable and published.
  std::function<void(const std::exception_ptr&)> done;
};

// Group commit: whatever arrives during one transaction makes up the next, and shares its flush.
// Each transaction first meets the deadlines that have passed, so nothing slips in after a close.
class Writer {
 public:
  Writer(ServiceContext& context, std::function<void(Commit)> committed);

  // Thread-safe. Writes run in the order in which they come.
  void submit(Write write);

 private:
  void commitWaiting();
  // Answers and removes every write of `batch`, or just one that threw.
  void commit(std::vector<Write>& batch);
  void meetDeadlines(const Desk& desk);

  ServiceContext& context_;
  std::function<void(Commit)> committed_;
  Store store_;
  std::mutex mutex_;
  std::vector<Write> waiting_;
  bool isRunning_ = false;
};

}  // namespace lavex
