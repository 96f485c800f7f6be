#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>

#include "api/service/fair_queue.h"
#include "engine/exchange/records.h"

namespace lavex {

// Each kind of work has its own threads, so that none can crowd out another.
enum class Pool : std::uint8_t {
  writing,
  paying,
  passwords,
  // Calls to Manifold.
  fetching,
  // Calls to the OpenID Connect provider.
  identifying,
  // Jobs start in one of these three, and move on to the last three as they outlast time slices.
  pricing,
  reading,
  computing,
  slow,
  slower,
  slowest,
};

// More than there are cores, because a thread may wait for another server's lock on a market.
inline constexpr int kPricingThreads = 8;

// All of the server's worker threads, and its time. A simulator puts its own in their place.
class Scheduler {
 public:
  using Task = std::function<void()>;

  virtual ~Scheduler() = default;

  virtual Time now() const = 0;
  // A pool's waiting tasks take turns by their demands.
  virtual void post(Pool pool, Task task, Demand demand = {}) = 0;
  // The processor time that a job may take in a pool.
  virtual double sliceSeconds(Pool /*pool*/) const {
    return std::numeric_limits<double>::infinity();
  }
  // Runs `tick` again and again, with this pause between. Called once.
  virtual void repeat(std::int64_t pauseMs, Task tick) = 0;
  // Ends the ticks, and waits for the tasks and those that they post.
  virtual void stop() = 0;
};

std::shared_ptr<Scheduler> threadScheduler();

}  // namespace lavex
