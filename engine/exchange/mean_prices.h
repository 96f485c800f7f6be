#pragma once

#include <cstdint>
#include <vector>

#include "engine/exchange/events.h"

namespace lavex {

inline constexpr std::int64_t kMeanPriceWindowMs = 7LL * 24 * 60 * 60 * 1000;
// With more changes than this in the window, the mean is taken over this many evenly spaced
// moments.
inline constexpr std::int64_t kMeanPriceSamples = 672;

// The final indicators that still need their price, in the order in which they closed.
std::vector<std::uint32_t> awaitingPrices(const Roster& roster);

// The time-weighted mean prices of some questions over a window, at which N/A is settled.
class MeanPrices {
 public:
  // `changes` is the number of the market's versions within the window.
  MeanPrices(std::vector<std::uint32_t> indicators, Time from, Time to, std::int64_t changes);

  // Takes the market's states in order, each with the time from which it held. The first is the one
  // that held at the window's start.
  void add(StatePtr state, Time since);
  // The last state is the one in which they have closed. It counts for a question that never
  // traded for a moment.
  std::vector<IndicatorPrice> finish() const;

 private:
  // How much of the window lies before this time.
  double weightBefore(Time time) const;

  std::vector<std::uint32_t> indicators_;
  Time from_;
  Time to_;
  bool samples_;
  StatePtr state_;
  double counted_ = 0;
  std::vector<std::vector<double>> sums_;
};

}  // namespace lavex
