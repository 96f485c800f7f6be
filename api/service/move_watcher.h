#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "api/service/writer.h"

namespace lavex {

// Looks for large moves in the markets that someone follows, away from the path of a bet and for at
// most a tenth of the time. A move that a restart makes it miss is found at the market's next
// change. Thread-safe.
class MoveWatcher {
 public:
  MoveWatcher(ServiceContext& context, Writer& writer) : context_(context), writer_(writer) {}

  // Notes the markets that these events change.
  void notice(const std::vector<Event>& events);
  // Takes those up. For one thread at a time.
  void sweep(Time now);

 private:
  std::vector<Id> takeDue(Time now);
  void checkEach(std::vector<Id> markets, Time startedAt);
  void check(Id id);

  ServiceContext& context_;
  Writer& writer_;
  std::mutex mutex_;
  // The changed markets, each with the time from which it may be checked.
  std::map<Id, Time> waiting_;
  // The end of time while markets are being checked.
  Time pausedUntil_ = 0;
};

}  // namespace lavex
