#pragma once

#include <span>
#include <vector>

#include "engine/model/terms.h"

// Between a binned question's prices and the median and 80% interval that people give and read.
// The two functions undo each other, as far as the bins can show a forecast.
namespace lavex {

// A Range in positions.
struct Quantiles {
  double median = 0;
  double low = 0;
  double high = 0;
};

// The prices of a two-piece normal forecast, of any lopsidedness, with the floor. Refuses what
// locationOf() refuses.
std::vector<double> pricesFor(const Answers& answers, const Estimate& estimate);

// The forecast that gives these prices once the floor is added to it. So whatever a tilt has made
// of the floor is part of it.
Quantiles quantilesOf(std::span<const double> prices);

Range rangeOf(const Answers& answers, const Quantiles& quantiles);

}  // namespace lavex
