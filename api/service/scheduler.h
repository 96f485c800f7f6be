#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/exchange/records.h"

namespace lavex {

// Each kind of work has its own threads, so that none can crowd out another.
enum class Pool : std::uint8_t { writing, pricing, reading, studying, paying };

// More than there are cores, so that a slow quote shares a core and stalls no other market.
inline constexpr int kPricingThreads = 8;

// All of the service's threads and time. A simulator puts its own in their place.
class Scheduler {
 public:
  using Task = std::function<void()>;

  virtual ~Scheduler() = default;

  virtual Time now() const = 0;
  virtual void post(Pool pool, Task task) = 0;
  // Runs `tick` again and again, with this pause between. Called once.
  virtual void repeat(std::int64_t pauseMs, Task tick) = 0;
  // Ends the ticks, and waits for the tasks and those that they post.
  virtual void stop() = 0;
};

std::shared_ptr<Scheduler> threadScheduler();

}  // namespace lavex
