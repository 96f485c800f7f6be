#include "engine/position/loss_terms.h"

#include <algorithm>
#include <cmath>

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

double outcomesLeft(const Roster& known, bool withNa) {
  double outcomes = 1;
  for (const Indicator& indicator : known) {
    if (!indicator.isFinal()) outcomes *= indicator.answers.categories() + (withNa ? 1 : 0);
  }
  return outcomes;
}

TableSize::TableSize(const State& state, const Roster& known) {
  for (const Indicator& indicator : known) {
    rows += indicator.isFinal() ? 1 : indicator.answers.categories();
  }
  const View view = state.view(Detail::latent);
  const double perLatent = 20 + 14 * std::sqrt(static_cast<double>(known.size()));
  nodes = view.latents.empty() ? static_cast<double>(view.scenarios.size())
                               : std::pow(perLatent, static_cast<double>(view.latents.size()));
}

bool TableSize::allowsEnumerating(double outcomes, std::size_t legs) const {
  constexpr double kProductsMax = 2e9, kValuesMax = 6e6;
  const auto count = static_cast<double>(legs);
  return count * outcomes * (nodes + 60) <= kProductsMax &&
         (count * rows + std::sqrt(outcomes)) * nodes <= kValuesMax;
}

}  // namespace lavex
