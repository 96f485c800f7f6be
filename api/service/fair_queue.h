#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

namespace lavex {

// Whose a task is, and how much processor time it is expected to take.
struct Demand {
  // An account's id or an address. Empty for the exchange's own work.
  std::string payer;
  double seconds = 0;
};

// Self-clocked fair queueing. A task's finish time is max(now, its payer's last) + its seconds,
// where now is that of the task last started, and the earliest goes first. So payers get equal
// time however much each has waiting, and a cheap task passes other payers' costly ones.
class FairQueue {
 public:
  struct Entry {
    std::string payer;
    std::function<void()> task;
  };

  explicit FairQueue(std::size_t runningPerPayerMax) : runningPerPayerMax_(runningPerPayerMax) {}

  void push(std::function<void()> task, Demand demand);
  // Empty if nothing waits but for payers who have their most tasks running.
  std::optional<Entry> start();
  // Once for each task that was started.
  void finish(const std::string& payer);

 private:
  struct Load {
    double lastFinishTime = 0;
    std::size_t unfinished = 0;
    std::size_t running = 0;
  };

  std::size_t runningPerPayerMax_;
  double now_ = 0;
  std::multimap<double, Entry> byFinishTime_;
  std::unordered_map<std::string, Load> loads_;
};

}  // namespace lavex
