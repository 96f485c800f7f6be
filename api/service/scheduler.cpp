#include "api/service/scheduler.h"

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace lavex {
namespace {

// Linux gives each thread its own niceness.
void yieldToTrading(Pool pool) {
  if (pool != Pool::studying && pool != Pool::paying) return;
  [[maybe_unused]] thread_local const int status =
      setpriority(PRIO_PROCESS, gettid(),
                  getpriority(PRIO_PROCESS, gettid()) + (pool == Pool::paying ? 5 : 10));
}

class ThreadScheduler final : public Scheduler {
 public:
  Time now() const override {
    const auto sinceEpoch = std::chrono::system_clock::now().time_since_epoch();
    return Time(std::chrono::duration_cast<std::chrono::milliseconds>(sinceEpoch).count());
  }

  void post(Pool pool, Task task) override {
    if (unfinished_.fetch_add(1) < 0) {
      // It came just as the threads ended, and still gets its answer.
      task();
      return;
    }
    boost::asio::post(pools_.at(static_cast<std::size_t>(pool)),
                      [this, pool, task = std::move(task)] {
                        yieldToTrading(pool);
                        task();
                        if (unfinished_.fetch_sub(1) == 1 && isStopping_) unfinished_.notify_all();
                      });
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
    for (boost::asio::thread_pool& pool : pools_) pool.join();
  }

 private:
  static constexpr int kEnded = -1'000'000'000;

  // In the order of Pool.
  std::array<boost::asio::thread_pool, 5> pools_{
      boost::asio::thread_pool(1), boost::asio::thread_pool(kPricingThreads),
      boost::asio::thread_pool(4), boost::asio::thread_pool(4), boost::asio::thread_pool(2)};
  std::atomic<int> unfinished_ = 0;
  std::atomic<bool> isStopping_ = false;
  std::jthread ticker_;
};

}  // namespace

std::shared_ptr<Scheduler> threadScheduler() { return std::make_shared<ThreadScheduler>(); }

}  // namespace lavex
