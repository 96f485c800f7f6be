#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/position/quote.h"
#include "tools/bench/bench.h"
#include "tools/bench/workload/random_markets.h"

namespace lavex::bench {

// The stakes of many parameter moves, each less its charge and over the worst case found for it.
class Slack {
 public:
  void add(workload::Random& random, const StatePtr& state, const Move& move);
  // Adds the median and the worst as two rows.
  void report(Report& report, const std::string& name, std::optional<double> medianMax,
              std::optional<double> worstMax);

 private:
  std::vector<double> ratios_;
};

}  // namespace lavex::bench
