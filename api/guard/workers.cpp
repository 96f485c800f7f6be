#include "api/guard/workers.h"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>

#include "engine/core/refusal.h"

namespace lavex::api {

Workers::Workers(std::size_t threads, std::size_t waitingMax) : waitingMax_(waitingMax) {
  for (std::size_t i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void Workers::post(std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    if (jobs_.size() >= waitingMax_) {
      throw Refusal(Fault::unavailable, "overloaded",
                    "the server has too much work waiting; try again");
    }
    jobs_.push_back(std::move(job));
  }
  posted_.notify_one();
}

void Workers::stop() {
  {
    const std::lock_guard lock(mutex_);
    waitingMax_ = 0;
    jobs_.clear();
  }
  threads_.clear();
}

void Workers::work(const std::stop_token& stop) {
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
  while (true) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, stop, [this] { return !jobs_.empty(); })) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

double threadSeconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

}  // namespace lavex::api
