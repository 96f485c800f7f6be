#include "engine/collateral/exact_loss.h"

#include <algorithm>
#include <utility>

#include "engine/collateral/leg_loss.h"
#include "engine/core/refusal.h"

namespace lavex {

std::optional<double> ExactLoss::of(std::span<const Leg> legs, double workMax) {
  // Each takes 32 bytes.
  constexpr double kOutcomesMax = 5e6;
  // Real tables can be larger than TableSize expects.
  constexpr double kOverrunMax = 2;
  const auto count = static_cast<double>(legs.size());
  const double outcomes = outcomesLeft(known_);
  if (outcomes > kOutcomesMax || 2 * count * enumerationWork(outcomes, size_.nodes) > workMax) {
    return std::nullopt;
  }
  // False as soon as the terms so far show that all of them would be too much.
  const auto add = [&](OutcomeSums& sums, const Leg& leg) {
    double terms = 2 * static_cast<double>(summed_.size());
    for (const auto& [state, sign] : {std::pair(leg.before, 1), std::pair(leg.after, -1)}) {
      const Mixture table = state->joint(known_);
      const double work =
          sums.work() + enumerationWork(outcomes, static_cast<double>(table.nodes()));
      if (2 * count * work / ++terms > kOverrunMax * workMax) return false;
      sums.add({&table, sign * leg.liquidity});
    }
    return true;
  };
  const std::span<const Leg> earlier = legs.first(legs.size() - 1);
  try {
    if (!sums_ || !std::ranges::equal(earlier, summed_, [](const Leg& one, const Leg& other) {
          return one.before == other.before && one.after == other.after;
        })) {
      std::vector<int> cases;
      for (const Indicator& indicator : known_) {
        cases.push_back(indicator.isDetermined() ? 1 : indicator.answers.categories());
      }
      OutcomeSums sums(std::move(cases));
      sums_.reset();
      summed_.clear();
      for (const Leg& leg : earlier) {
        if (!add(sums, leg)) return std::nullopt;
        summed_.push_back(leg);
      }
      sums_ = std::move(sums);
    }
    OutcomeSums all = *sums_;
    if (!add(all, legs.back())) return std::nullopt;
    return withMargin(all.maximum(), legs, known_);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return std::nullopt;
  }
}

}  // namespace lavex
