#include "api/service/scheduler.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "engine/core/checkpoint.h"

namespace lavex {
namespace {

struct PoolShape {
  int threads = 1;
  // How many of them one payer may have at once.
  int perPayer = threads;
  int niceness = 0;
  double sliceSeconds = std::numeric_limits<double>::infinity();
};

// In the order of Pool. The slowest jobs take the most memory, so few of them run at once.
std::vector<PoolShape> poolShapes() {
  const int cores = std::max(2, static_cast<int>(std::thread::hardware_concurrency()));
  const int hashers = std::min(cores / 2, 4);
  return {/*writing=*/{1},
          /*paying=*/{2, 2, 5},
          /*passwords=*/{hashers, (hashers + 1) / 2, 10},
          /*fetching=*/{1},
          /*identifying=*/{2, 1},
          /*pricing=*/{.threads = kPricingThreads, .sliceSeconds = 0.002},
          /*reading=*/{.threads = 4, .sliceSeconds = 0.002},
          /*computing=*/{.threads = std::max(4, cores), .sliceSeconds = 0.002},
          /*slow=*/{2 * cores, cores, 1, 0.02},
          /*slower=*/{2 * cores, cores, 5, 0.2},
          /*slowest=*/{cores, cores / 2, 5}};
}

// Once Linux gives a core to a thread, however nice, it may keep it for a tick of 4 ms. A bet that
// passes through four threads would wait for several of those.
class Yielder final : public Monitor {
 public:
  void check() override {
    constexpr std::chrono::microseconds kRunMax{250};
    if (std::chrono::steady_clock::now() < dueAt_) return;
    std::this_thread::yield();
    dueAt_ = std::chrono::steady_clock::now() + kRunMax;
  }

 private:
  std::chrono::steady_clock::time_point dueAt_;
};

class ThreadPool {
 public:
  // `finished` is called after each task.
  ThreadPool(const PoolShape& shape, std::function<void()> finished)
      : queue_(shape.perPayer), finished_(std::move(finished)) {
    for (int i = 0; i < shape.threads; ++i) {
      threads_.emplace_back([this, niceness = shape.niceness] {
        // Linux gives each thread its own niceness.
        setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + niceness);
        std::optional<Yielder> yielder;
        if (niceness > 0) yielder.emplace();
        work();
      });
    }
  }

  ~ThreadPool() {
    const std::lock_guard lock(mutex_);
    isEnding_ = true;
    posted_.notify_all();
  }

  void post(Scheduler::Task task, Demand demand) {
    {
      const std::lock_guard lock(mutex_);
      queue_.push(std::move(task), std::move(demand));
    }
    posted_.notify_one();
  }

 private:
  void work() {
    for (auto entry = next({}); entry; entry = next(entry)) {
      std::exchange(entry->task, nullptr)();
      finished_();
    }
  }

  // Waits for a task. Empty once the pool ends.
  std::optional<FairQueue::Entry> next(const std::optional<FairQueue::Entry>& last) {
    std::unique_lock lock(mutex_);
    if (last) queue_.finish(last->payer);
    std::optional<FairQueue::Entry> entry;
    posted_.wait(lock, [&] {
      entry = queue_.start();
      return entry || isEnding_;
    });
    return entry;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  FairQueue queue_;
  bool isEnding_ = false;
  std::function<void()> finished_;
  std::vector<std::jthread> threads_;
};

class ThreadScheduler final : public Scheduler {
 public:
  ThreadScheduler() {
    for (const PoolShape& shape : shapes_) {
      pools_.emplace_back(shape, [this] {
        if (unfinished_.fetch_sub(1) == 1 && isStopping_) unfinished_.notify_all();
      });
    }
  }

  Time now() const override {
    const auto sinceEpoch = std::chrono::system_clock::now().time_since_epoch();
    return Time(std::chrono::duration_cast<std::chrono::milliseconds>(sinceEpoch).count());
  }

  void post(Pool pool, Task task, Demand demand) override {
    // One that comes after the stop still gets its answer.
    if (unfinished_.fetch_add(1) < 0) return task();
    pools_[static_cast<std::size_t>(pool)].post(std::move(task), std::move(demand));
  }

  double sliceSeconds(Pool pool) const override {
    return shapes_[static_cast<std::size_t>(pool)].sliceSeconds;
  }

  void repeat(std::int64_t pauseMs, Task tick) override {
    ticker_ = std::jthread([pauseMs, tick = std::move(tick)](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any stopped;
      do {
        tick();
      } while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(pauseMs),
                                 [&] { return stop.stop_requested(); }));
    });
  }

  void stop() override {
    if (isStopping_.exchange(true)) return;
    ticker_ = {};
    for (int seen = 0; !unfinished_.compare_exchange_strong(seen, kEnded); seen = 0)
      unfinished_.wait(seen);
  }

 private:
  static constexpr int kEnded = -1'000'000'000;

  std::atomic<int> unfinished_ = 0;
  std::atomic<bool> isStopping_ = false;
  const std::vector<PoolShape> shapes_ = poolShapes();
  std::deque<ThreadPool> pools_;
  std::jthread ticker_;
};

}  // namespace

std::shared_ptr<Scheduler> threadScheduler() { return std::make_shared<ThreadScheduler>(); }

}  // namespace lavex
