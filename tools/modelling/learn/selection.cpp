#include "tools/modelling/learn/selection.h"

#include <algorithm>

namespace lavex::learn {

scoring::Forecasts forecastsOf(std::span<const double> probabilities,
                               std::span<const float> outcomes) {
  scoring::Forecasts forecasts;
  forecasts.reserve(outcomes.size());
  for (std::size_t row = 0; row < outcomes.size(); ++row)
    forecasts.addYesNo(probabilities[row], outcomes[row]);
  return forecasts;
}

bool isBetter(const scoring::Comparison& comparison) {
  return comparison.brier.mean > 0 && comparison.brier.isSignificant();
}

std::size_t simplestUnbeaten(const std::vector<scoring::Losses>& simplestFirst) {
  const auto best = std::ranges::min_element(
      simplestFirst, {}, [](const scoring::Losses& losses) { return scoring::mean(losses.brier); });
  const auto isUnbeaten = [&](const scoring::Losses& losses) {
    // The best was picked from several, so the level is shared among them, after Bonferroni.
    const double level = scoring::kSignificance / static_cast<double>(simplestFirst.size() - 1);
    const scoring::Advantage gain = scoring::compare(*best, losses).brier;
    return !gain.isSignificant() ||
           std::max(gain.pairedT->pValue, gain.dieboldMariano->pValue) >= level;
  };
  return std::find_if(simplestFirst.begin(), best, isUnbeaten) - simplestFirst.begin();
}

}  // namespace lavex::learn
