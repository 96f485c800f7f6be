#pragma once

#include <utility>
#include <vector>

#include "api/service/scheduler.h"
#include "tests/simulation/random.h"

namespace lavex::simulation {

// Runs a service's tasks one at a time in a random order, on a clock that the test moves.
class ShuffledScheduler final : public Scheduler {
 public:
  // With `interruptsJobs`, every job is too slow for all but the slowest pool.
  ShuffledScheduler(Random& random, bool interruptsJobs)
      : random_(random), interruptsJobs_(interruptsJobs) {}

  Time now() const override { return now_; }
  void post(Pool /*pool*/, Task task, Demand /*demand*/) override {
    tasks_.push_back(std::move(task));
  }
  double sliceSeconds(Pool pool) const override {
    return interruptsJobs_ && pool != Pool::slowest ? 0 : Scheduler::sliceSeconds(pool);
  }
  void repeat(std::int64_t /*pauseMs*/, Task tick) override { tick_ = std::move(tick); }
  // As in a crash, what has not run never does.
  void stop() override {
    tasks_.clear();
    tick_ = nullptr;
  }

  bool isIdle() const { return tasks_.empty(); }
  void pass(std::int64_t ms) { now_ += ms; }
  void tick() const { tick_(); }
  void runOne() {
    std::swap(tasks_[random_.below(tasks_.size())], tasks_.back());
    const Task task = std::move(tasks_.back());
    tasks_.pop_back();
    task();
  }

 private:
  Random& random_;
  bool interruptsJobs_;
  Time now_{1'800'000'000'000};
  std::vector<Task> tasks_;
  Task tick_;
};

}  // namespace lavex::simulation
