#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <set>

#include "api/service/writer.h"

namespace lavex {

// Brings scorecards up to date after each round of payouts, one market and one slice at a time, at
// low priority. It takes each bet once, however many rounds a market has. Thread-safe.
class Scorekeeper {
 public:
  Scorekeeper(ServiceContext& context, Writer& writer) : context_(context), writer_(writer) {}

  // Takes up the markets whose payouts these events end.
  void notice(const std::vector<Event>& events);
  // Takes up what a failure, a restart or a lost server left undone. For one thread at a time.
  void sweep(Time now);

 private:
  struct Round;
  using RoundPtr = std::shared_ptr<Round>;

  void enqueue(const std::vector<Id>& markets);
  void startNext();
  // Runs a step of the round in the background.
  void post(std::function<void()> step);
  // After a failure. The next sweep starts the round again.
  void giveUp();
  void begin(Id market);
  void advance(const RoundPtr& round);
  void store(const RoundPtr& round);

  ServiceContext& context_;
  Writer& writer_;
  std::mutex mutex_;
  std::set<Id> waiting_;
  bool isRunning_ = false;
  Time sweepDueAt_ = 0;
};

}  // namespace lavex
