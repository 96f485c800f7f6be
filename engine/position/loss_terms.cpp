#include "engine/position/loss_terms.h"

#include <algorithm>

namespace lavex {

LossTerms::LossTerms(std::span<const Leg> legs, const Roster& known) {
  for (const auto& [before, after, liquidity] : legs) {
    add(before->joint(known, false), after->joint(known, false), liquidity);
    if (std::ranges::all_of(before->roster(), &Indicator::isOpen)) continue;
    add(before->joint(known, true), after->joint(known, true), -liquidity);
  }
}

void LossTerms::add(Mixture before, Mixture after, double liquidity) {
  if (before == after) return;
  terms_.push_back({&mixtures_.emplace_back(std::move(before)), liquidity});
  terms_.push_back({&mixtures_.emplace_back(std::move(after)), -liquidity});
}

}  // namespace lavex
