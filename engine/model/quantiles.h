#pragma once

#include <span>
#include <vector>

#include "engine/model/roster.h"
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

// The prices that an estimate asks for. A range's are those of a two-piece normal, of any
// lopsidedness, with the floor. Refuses an estimate that does not suit the question.
std::vector<double> pricesFor(const Answers& answers, const Estimate& estimate,
                              const CutPoints& cuts = {});

// The forecast that gives these prices once the floor is added to it. So whatever a tilt has made
// of the floor is part of it.
Quantiles quantilesOf(std::span<const double> prices, const CutPoints& cuts = {});

// What a question of any kind shows at these prices.
Estimate estimateFrom(std::span<const double> prices, const Answers& answers, const CutPoints& cuts,
                      Form form = Form::normal);

}  // namespace lavex
