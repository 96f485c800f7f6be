#pragma once

#include <chrono>
#include <ctime>

namespace lavex {

// The processor time that this thread has used, at most 0.1 ms too high. Asking the kernel takes a
// tenth of a quote's time, so just after a reading the thread is taken to have kept running.
inline double threadSeconds() {
  constexpr double kGapSecondsMax = 1e-4;
  thread_local std::chrono::steady_clock::time_point readAt;
  thread_local timespec used{};
  const auto now = std::chrono::steady_clock::now();
  double gap = std::chrono::duration<double>(now - readAt).count();
  if (gap > kGapSecondsMax) {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    readAt = now;
    gap = 0;
  }
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec) + gap;
}

}  // namespace lavex
