#pragma once

#include <deque>
#include <mutex>
#include <set>
#include <utility>

#include "api/service/writer.h"

namespace lavex {

// Nets in full the positions that were sold in a hurry, one at a time and at low priority, and pays
// what that frees. What a restart forgets is freed by the next netting. Thread-safe.
class Netter {
 public:
  Netter(ServiceContext& context, Writer& writer) : context_(context), writer_(writer) {}

  void add(Id market, Id account);
  // Starts on the next position, unless requests are waiting and it has lately done one.
  void resume();

 private:
  // A market and an account.
  using Holder = std::pair<Id, Id>;

  void net(Holder holder);
  void finish();

  ServiceContext& context_;
  Writer& writer_;
  std::mutex mutex_;
  // The same holders, oldest first and as a set.
  std::deque<Holder> waiting_;
  std::set<Holder> isWaiting_;
  bool isRunning_ = false;
  Time finishedAt_ = 0;
};

}  // namespace lavex
