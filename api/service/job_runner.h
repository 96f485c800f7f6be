#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

#include "api/service/job.h"
#include "engine/core/refusal.h"

namespace lavex {

Refusal shuttingDown();

// A multilevel feedback queue over the scheduler's pools. A job that outlasts its pool's time slice
// starts again in a slower pool, so quick work never waits for a thread behind slow work. Slow work
// is paid for in advance, and is dropped when its requester has gone or has no time left, or when
// `isShuttingDown` is set. Thread-safe.
class JobRunner {
 public:
  using Work = std::function<void()>;
  // Gets what the work threw, or why it was dropped, or null.
  using Done = std::function<void(const std::exception_ptr&)>;

  JobRunner(Scheduler& scheduler, const std::atomic<bool>& isShuttingDown)
      : scheduler_(scheduler), isShuttingDown_(isShuttingDown) {}

  // Attempts the job until it ends, or refuses with "overloaded".
  void run(Job job, Work work, Done done);
  // Attempts it on this thread if its kind has lately taken less time than a change of thread.
  bool runIfBrief(Job& job, const Work& work);

  // For those who keep their own queue of jobs.

  Pool poolFor(const Job& job) const;
  Demand demandOf(const Job& job) const { return {job.demand.payer, expectedSeconds(job)}; }
  // Runs `work` on this thread, which is one of `pool`'s. Returns false if the time slice ran out,
  // and poolFor() then gives a slower pool. Throws what the work threw, or why it was dropped.
  bool attempt(Job& job, Pool pool, const Work& work);

 private:
  class Meter;

  struct History {
    std::atomic<float> lastSeconds = 0;
    // How many in a row were brief.
    std::atomic<int> briefRuns = 0;
  };
  // A prime. Kinds that share a slot only cost each other a wrong first guess.
  static constexpr std::size_t kHistorySlots = 65'521;

  double expectedSeconds(const Job& job) const;
  void record(const Job& job, double seconds);

  Scheduler& scheduler_;
  const std::atomic<bool>& isShuttingDown_;
  std::vector<History> history_ = std::vector<History>(kHistorySlots);
  std::array<std::atomic<int>, static_cast<std::size_t>(Pool::slowest) + 1> waiting_{};
};

}  // namespace lavex
