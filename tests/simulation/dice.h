#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>

namespace lavex::simulation {

// All of a simulation's chance, so that its seed replays it.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  // From 0 to count - 1.
  std::size_t below(std::size_t count) { return engine_() % count; }
  double between(double low, double high) {
    return low + (high - low) * (engine_() >> 11U) * 0x1p-53;
  }
  double logBetween(double low, double high) {
    return std::exp(between(std::log(low), std::log(high)));
  }
  bool chance(double probability) { return between(0, 1) < probability; }

  template <typename Items>
  const auto& oneOf(const Items& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace lavex::simulation
