#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "api/service/scheduler.h"

namespace lavex {

// The client that waits for a job, and pays for its processor time. Any thread may call it.
class Requester {
 public:
  virtual ~Requester() = default;

  // As in Demand.
  virtual const std::string& payer() const = 0;
  virtual bool hasGone() const = 0;
  // Spends up to `seconds` in advance and returns how many, or refuses.
  virtual double prepay(double seconds) = 0;
  // Spends `seconds` whatever is left. A negative amount refunds.
  virtual void charge(double seconds) = 0;
};

// A piece of computing. It may be interrupted at any of the engine's checkpoints and started again,
// so it must change nothing before its last one.
struct Job {
  // Where it runs while it is quick.
  Pool pool = Pool::computing;
  // Jobs of one kind are expected to take as long as the last of them did. See jobKind().
  std::size_t kind = 0;
  // The seconds are what its own earlier attempts have shown it to need.
  Demand demand;
  // Null for the exchange's own work. It must outlive the job.
  Requester* requester = nullptr;
  // False for the answer to a write that has been made.
  bool isDroppable = true;
};

// Hashes together what a job's cost depends on.
template <typename... Traits>
std::size_t jobKind(const Traits&... traits) {
  constexpr std::size_t kFnvPrime = 0x100000001b3;
  std::size_t kind = 0;
  ((kind = (kind + std::hash<Traits>()(traits) + 1) * kFnvPrime), ...);
  return kind;
}

}  // namespace lavex
