#pragma once

#include <vector>

#include "engine/exchange/events.h"
#include "tests/simulation/enumerated_market.h"

namespace lavex::simulation {

// Adds up each open question's price over time. No simulated life lasts a week.
class PriceLog {
 public:
  // Call it before each change of the market but its opening.
  void pass(const EnumeratedMarket& market, Time from, Time to);
  // Throws unless that is the question's mean price, to a thousandth. Returns false if it cannot
  // tell: the question never traded for a moment, or the exchange may have sampled its history.
  bool check(const IndicatorPrice& fixed) const;

 private:
  // By question and answer.
  std::vector<std::vector<double>> sums_;
  std::int64_t changes_ = 0;
};

}  // namespace lavex::simulation
