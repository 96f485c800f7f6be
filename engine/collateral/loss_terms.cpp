#include "engine/collateral/loss_terms.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"

namespace lavex {
namespace {

// With one more table of several latents, this stays under 400 MB.
constexpr double kHeldBytesMax = 240e6;

double bytesOf(const Mixture& mixture) {
  double rows = 1;
  for (std::size_t i = 0; i < mixture.indicators(); ++i) rows += mixture.categories(i);
  return rows * static_cast<double>(mixture.nodes() * sizeof(double));
}

}  // namespace

LossTerms::LossTerms(std::span<const Leg> legs, const Roster& known) {
  double bytes = 0;
  const auto tableOf = [&](const StatePtr& state) {
    if (state->family() == Family::factors && bytes > kHeldBytesMax)
      throw Refusal(Fault::invalid, "tooSharp", "these bets are too many to tabulate at once");
    Mixture table = state->joint(known);
    bytes += bytesOf(table);
    return table;
  };
  for (const auto& [before, after, liquidity] : legs)
    add(tableOf(before), tableOf(after), liquidity);
}

void LossTerms::add(const ShareHoldings& holdings, const Roster& known) {
  if (holdings.empty()) return;
  std::vector<int> categories;
  for (const Indicator& indicator : known) {
    categories.push_back(indicator.isDetermined() ? 0 : indicator.answers.categories());
  }
  // On a single node, a log probability is the sum of the rows.
  Mixture& paid = mixtures_.emplace_back(1, categories);
  for (const auto& [shares, cost] : holdings) {
    const std::span<double> rows = paid.rows(shares.indicator);
    for (std::size_t c = 0; c < rows.size(); ++c) rows[c] = shares.count(c);
  }
  terms_.push_back({&paid, -1});
}

void LossTerms::add(Mixture before, Mixture after, double liquidity) {
  if (before == after) return;
  terms_.push_back({&mixtures_.emplace_back(std::move(before)), liquidity});
  terms_.push_back({&mixtures_.emplace_back(std::move(after)), -liquidity});
}

double outcomesLeft(const Roster& known) {
  double outcomes = 1;
  for (const Indicator& indicator : known) {
    if (!indicator.isDetermined()) outcomes *= indicator.answers.categories();
  }
  return outcomes;
}

TableSize::TableSize(const State& state, const Roster& known) {
  for (const Indicator& indicator : known) {
    rows += indicator.isDetermined() ? 1 : indicator.answers.categories();
  }
  const View view = state.model()->view(Detail::latent);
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
