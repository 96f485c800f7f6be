#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace lavex::api {

// Low-priority threads with a bounded queue, so that slow work never holds up a bet. One owner
// gets at most half of them, so that it never holds up other people's quotes either.
class Workers {
 public:
  Workers(std::size_t threads, std::size_t waitingMax);

  // Refuses with "overloaded" if the queue is full. `work` must not throw.
  void post(std::string owner, std::function<void()> work);
  // Finishes the running jobs, drops the waiting ones and refuses later ones.
  void stop();

 private:
  struct Job {
    std::string owner;
    std::function<void()> work;
  };

  void run(const std::stop_token& stop);
  std::deque<Job>::iterator nextJob();

  std::size_t waitingMax_;
  std::size_t runningPerOwnerMax_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<Job> waiting_;
  std::multiset<std::string> running_;
  std::vector<std::jthread> threads_;
};

}  // namespace lavex::api
