#include "api/service/fair_queue.h"

#include <algorithm>
#include <utility>

namespace lavex {
namespace {

// What a task counts as if nothing is known of it.
constexpr double kTaskSecondsMin = 1e-4;

}  // namespace

void FairQueue::push(std::function<void()> task, Demand demand) {
  Load& load = loads_[demand.payer];
  ++load.unfinished;
  load.lastFinishTime =
      std::max(now_, load.lastFinishTime) + std::max(demand.seconds, kTaskSecondsMin);
  byFinishTime_.emplace(load.lastFinishTime, Entry{std::move(demand.payer), std::move(task)});
}

std::optional<FairQueue::Entry> FairQueue::start() {
  for (auto next = byFinishTime_.begin(); next != byFinishTime_.end(); ++next) {
    Load& load = loads_.at(next->second.payer);
    if (load.running == runningPerPayerMax_) continue;
    ++load.running;
    now_ = std::max(now_, next->first);
    return std::move(byFinishTime_.extract(next).mapped());
  }
  return std::nullopt;
}

void FairQueue::finish(const std::string& payer) {
  const auto load = loads_.find(payer);
  --load->second.running;
  if (--load->second.unfinished == 0) loads_.erase(load);
}

}  // namespace lavex
