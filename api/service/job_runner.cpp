#include "api/service/job_runner.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "api/service/thread_time.h"
#include "engine/core/checkpoint.h"

namespace lavex {
namespace {

constexpr double kBriefSecondsMax = 0.001;
constexpr int kBriefRunsMin = 16;
// Past its advance payment, a job pays for this much at a time.
constexpr double kInstalmentSeconds = 0.01;

// What an interrupted job is expected to need, as a multiple of what it had. One that outlasted its
// slice is put halfway up the next, behind the jobs there that are known to be short.
constexpr double kDroppedFactor = 2;
constexpr double kOutlastedFactor = 5;

int waitingMaxOf(Pool pool) {
  if (pool == Pool::fetching) return 16;
  if (pool == Pool::passwords || pool == Pool::identifying) return 256;
  return pool >= Pool::slow ? 4096 : 20'000;
}

// Unwinds a job from a checkpoint. It is no std::exception, so that nothing on the way handles it.
struct Interruption {
  // Null if the time slice ran out.
  std::exception_ptr reason;
};

}  // namespace

Refusal shuttingDown() {
  return {Fault::unavailable, "unavailable",
          "the server is shutting down, and did not carry out this request"};
}

// Times and charges one attempt at a job.
class JobRunner::Meter final : public Monitor {
 public:
  Meter(JobRunner& runner, Job& job, Pool pool)
      : runner_(runner),
        job_(job),
        slice_(runner.scheduler_.sliceSeconds(pool)),
        isDroppable_(pool >= Pool::slow && job.isDroppable) {}

  bool run(const Work& work) {
    if (isDroppable_) prepay(std::min(runner_.expectedSeconds(job_), slice_));
    try {
      work();
    } catch (const Interruption& interruption) {
      const double factor = interruption.reason ? kDroppedFactor : kOutlastedFactor;
      job_.demand.seconds = std::max(runner_.expectedSeconds(job_), factor * settle());
      runner_.record(job_, job_.demand.seconds);
      if (interruption.reason) std::rethrow_exception(interruption.reason);
      return false;
    } catch (...) {
      runner_.record(job_, settle());
      throw;
    }
    runner_.record(job_, settle());
    return true;
  }

  void check() override {
    // The wall clock is much cheaper to read, and a thread's own time never runs faster.
    if (Clock::now() < nextCheckAt_) return;
    const double used = threadSeconds() - startSeconds_;
    if (used > slice_) throw Interruption();
    nextCheckAt_ = checkTimeAfter(used);
    if (!isDroppable_) return;
    try {
      prepay(used < paid_ ? 0 : used - paid_ + kInstalmentSeconds);
    } catch (const Refusal&) {
      throw Interruption{std::current_exception()};
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point checkTimeAfter(double used) const {
    const std::chrono::duration<double> wait(std::min(slice_ - used, kInstalmentSeconds));
    return Clock::now() + std::chrono::ceil<Clock::duration>(wait);
  }

  // Refuses if the job is to be dropped.
  void prepay(double seconds) {
    if (runner_.isShuttingDown_) throw shuttingDown();
    if (job_.requester == nullptr) return;
    if (job_.requester->hasGone()) {
      throw Refusal(Fault::unavailable, "unavailable",
                    "the connection was closed before the answer, so this request was dropped");
    }
    if (seconds > 0) paid_ += job_.requester->prepay(seconds);
  }

  // Returns the seconds used.
  double settle() {
    const double used = std::max(threadSeconds() - startSeconds_, 0.0);
    if (job_.requester != nullptr) job_.requester->charge(used - paid_);
    return used;
  }

  JobRunner& runner_;
  Job& job_;
  double slice_;
  bool isDroppable_;
  double startSeconds_ = threadSeconds();
  double paid_ = 0;
  Clock::time_point nextCheckAt_ = checkTimeAfter(0);
};

void JobRunner::run(Job job, Work work, Done done) {
  const Pool pool = poolFor(job);
  std::atomic<int>& waiting = waiting_.at(static_cast<std::size_t>(pool));
  if (waiting >= waitingMaxOf(pool)) {
    return done(std::make_exception_ptr(Refusal(
        Fault::unavailable, "overloaded", "the server has too much work waiting; try again")));
  }
  ++waiting;
  Demand demand = demandOf(job);
  auto task = [this, pool, &waiting, job = std::move(job), work = std::move(work),
               done = std::move(done)]() mutable {
    --waiting;
    bool hasEnded = false;
    try {
      hasEnded = attempt(job, pool, work);
    } catch (...) {
      return done(std::current_exception());
    }
    hasEnded ? done(nullptr) : run(std::move(job), std::move(work), std::move(done));
  };
  scheduler_.post(pool, std::move(task), std::move(demand));
}

bool JobRunner::runIfBrief(Job& job, const Work& work) {
  return history_[job.kind % kHistorySlots].briefRuns >= kBriefRunsMin &&
         attempt(job, job.pool, work);
}

Pool JobRunner::poolFor(const Job& job) const {
  const double seconds = expectedSeconds(job);
  for (const Pool pool : {job.pool, Pool::slow, Pool::slower}) {
    if (seconds <= scheduler_.sliceSeconds(pool)) return pool;
  }
  return Pool::slowest;
}

bool JobRunner::attempt(Job& job, Pool pool, const Work& work) {
  return Meter(*this, job, pool).run(work);
}

double JobRunner::expectedSeconds(const Job& job) const {
  return std::max<double>(job.demand.seconds, history_[job.kind % kHistorySlots].lastSeconds);
}

void JobRunner::record(const Job& job, double seconds) {
  History& history = history_[job.kind % kHistorySlots];
  history.lastSeconds = static_cast<float>(seconds);
  history.briefRuns =
      seconds < kBriefSecondsMax ? std::min(history.briefRuns + 1, kBriefRunsMin) : 0;
}

}  // namespace lavex
