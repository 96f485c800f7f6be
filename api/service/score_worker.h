#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "api/service/writer.h"

namespace lavex {

// Keeps what leaderboards and portfolios read up to date, one market and one slice at a time, at
// low priority. After a round of payouts it brings the scorecards on, taking each bet once, and
// values every position. After other trading it only values them, for at most a tenth of the time.
// Thread-safe.
class ScoreWorker {
 public:
  ScoreWorker(ServiceContext& context, Writer& writer) : context_(context), writer_(writer) {}

  // Takes up the markets whose payouts these events end, and notes the others that they change.
  void notice(const std::vector<Event>& events);
  // Takes up those others, and what a failure, a restart or a lost server left undone. For one
  // thread at a time.
  void sweep(Time now);

 private:
  struct Round;
  using RoundPtr = std::shared_ptr<Round>;

  void enqueue(const std::vector<Id>& markets);
  // `paused` is the round that ran last, if it has slices left.
  void startNext(RoundPtr paused = nullptr);
  // Runs a step of the round in the background.
  void post(std::function<void()> step);
  // After a failure. The next sweep starts the round again.
  void giveUp();
  void begin(Id market, bool mayPause);
  void advance(const RoundPtr& round);
  void value(const RoundPtr& round);
  void store(const RoundPtr& round);

  ServiceContext& context_;
  Writer& writer_;
  std::mutex mutex_;
  // Markets that go first, and without pauses.
  std::set<Id> waiting_;
  // Markets that were traded: those of the pass under way, and those for the next.
  std::set<Id> pass_;
  std::set<Id> changed_;
  // The round that is between two slices of valuing.
  RoundPtr paused_;
  bool isRunning_ = false;
  // When it last took up valuing, until it pauses.
  std::optional<Time> valuingSince_;
  Time valuingDueAt_ = 0;
  Time sweepDueAt_ = 0;
};

}  // namespace lavex
