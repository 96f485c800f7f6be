#include "api/guard/workers.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "engine/core/refusal.h"

namespace lavex::api {

Workers::Workers(std::size_t threads, std::size_t waitingMax)
    : waitingMax_(waitingMax), runningPerOwnerMax_((threads + 1) / 2) {
  for (std::size_t i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { run(stop); });
  }
}

void Workers::post(std::string owner, std::function<void()> work) {
  {
    const std::lock_guard lock(mutex_);
    if (waiting_.size() >= waitingMax_) {
      throw Refusal(Fault::unavailable, "overloaded",
                    "the server has too much work waiting; try again");
    }
    waiting_.push_back({std::move(owner), std::move(work)});
  }
  posted_.notify_one();
}

void Workers::stop() {
  {
    const std::lock_guard lock(mutex_);
    waitingMax_ = 0;
    waiting_.clear();
  }
  threads_.clear();
}

std::deque<Workers::Job>::iterator Workers::nextJob() {
  return std::ranges::find_if(
      waiting_, [this](const Job& job) { return running_.count(job.owner) < runningPerOwnerMax_; });
}

void Workers::run(const std::stop_token& stop) {
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return nextJob() != waiting_.end(); })) {
    const auto job = nextJob();
    const auto owner = running_.insert(std::move(job->owner));
    std::function<void()> work = std::move(job->work);
    waiting_.erase(job);
    // This thread may have been woken for another job than the one that it took.
    if (!waiting_.empty()) posted_.notify_one();
    lock.unlock();
    std::exchange(work, nullptr)();
    lock.lock();
    running_.erase(owner);
  }
}

}  // namespace lavex::api
