#include "tools/bench/slack.h"

#include <algorithm>
#include <array>

#include "engine/core/refusal.h"
#include "tools/bench/workload/worst_case.h"

namespace lavex::bench {

void Slack::add(workload::Random& random, const StatePtr& state, const Move& move) {
  constexpr double kLiquidity = 1e5;
  const Quote quote = quoteBet(state, kLiquidity, move);
  const double stake = (quote.stake - quote.charge).credits();
  const double worst = workload::worstLossFound(
      random, std::array{Leg{state, quote.after, kLiquidity}}, state->roster());
  ensure(stake >= worst, "no stake is below a loss that can happen");
  // Below this, the ratio would measure rounding.
  if (worst > 1) ratios_.push_back(stake / worst);
}

void Slack::report(Report& report, const std::string& name, std::optional<double> medianMax,
                   std::optional<double> worstMax) {
  if (ratios_.empty()) return;
  std::ranges::sort(ratios_);
  report.add({.name = name + ": median",
              .value = ratios_[ratios_.size() / 2],
              .unit = "×",
              .atMost = medianMax});
  report.add({.name = name + ": worst", .value = ratios_.back(), .unit = "×", .atMost = worstMax});
}

}  // namespace lavex::bench
