#pragma once

#include <cstddef>
#include <cstdint>

// Lets a caller end a long computation early, though the engine reads no clock. Results never
// depend on it.
namespace lavex {

// While one exists, the engine calls it back on the thread that made it, after any made since.
class Monitor {
 public:
  static void checkAll();

  Monitor();
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor();

  // Throws to end the computation. It must not throw a Refusal, which the engine may handle.
  virtual void check() = 0;

 private:
  Monitor* outer_;
};

namespace detail {
inline thread_local constinit std::int64_t stepsUntilCheck = 0;
}  // namespace detail

// Counts `steps` of arithmetic, and calls the thread's monitors after some tens of thousands.
inline void checkpoint(std::size_t steps) {
  detail::stepsUntilCheck -= static_cast<std::int64_t>(steps);
  if (detail::stepsUntilCheck < 0) Monitor::checkAll();
}

}  // namespace lavex
