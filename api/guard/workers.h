#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lavex::api {

// Low-priority threads with a bounded queue, so that slow work never holds up a bet.
class Workers {
 public:
  Workers(std::size_t threads, std::size_t waitingMax);

  // Refuses with "overloaded" if the queue is full. `job` must not throw.
  void post(std::function<void()> job);
  // Finishes the running jobs, drops the waiting ones and refuses later ones.
  void stop();

 private:
  void work(const std::stop_token& stop);

  std::size_t waitingMax_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> threads_;
};

// The processor time that this thread has used.
double threadSeconds();

}  // namespace lavex::api
