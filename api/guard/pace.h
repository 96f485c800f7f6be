#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>

namespace lavex::api {

// Learns which kinds of work take less time than a change of thread would.
class Pace {
 public:
  bool isQuick(std::size_t kind) const { return streaks_[kind % kSlots] >= kStreakMin; }

  void record(std::size_t kind, double seconds) {
    std::atomic<int>& streak = streaks_[kind % kSlots];
    const int next = seconds < kQuickSecondsMax ? std::min(streak + 1, kStreakMin) : 0;
    if (next != streak) streak = next;
  }

 private:
  static constexpr std::size_t kSlots = 4093;
  static constexpr int kStreakMin = 16;
  static constexpr double kQuickSecondsMax = 0.001;

  std::array<std::atomic<int>, kSlots> streaks_{};
};

}  // namespace lavex::api
