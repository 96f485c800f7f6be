#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lavex::scoring {

enum class Drift : std::uint8_t { none, worse, better };

// The mean loss of the window of events that ends with `lastEvent`.
struct RollingPoint {
  std::size_t lastEvent = 0;
  double loss = 0;
  // Against all the events before the window.
  Drift drift = Drift::none;
};

// A twentieth of the events, and at least 30.
std::size_t defaultWindow(std::size_t events);

// At most 200 points, the last on the last event. None if a window does not fit. The chance that
// a steady forecaster is flagged anywhere is about 1% at most.
std::vector<RollingPoint> rollingLoss(std::span<const double> losses, std::size_t window);

}  // namespace lavex::scoring
