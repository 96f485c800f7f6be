#include "tools/bot/opinion.h"

#include <algorithm>

#include "engine/factors/scale.h"

namespace lavex::bot {
namespace {

// A lone estimate keeps the question's shape across scenarios, as it keeps a loading elsewhere.
void spreadOverScenarios(StateMove& move, StatePtr market) {
  for (const auto& [indicator, forecast] : move.indicators) {
    if (!forecast.overall) continue;
    market = market->plan(PriceMove{indicator, *forecast.overall}, 1).after;
  }
  const View view = market->view(Detail::full);
  for (auto& [indicator, forecast] : move.indicators) {
    if (forecast.overall) forecast = {.byScenario = view.indicators[indicator].conditional};
  }
}

// The loadings on the market's latents that tie the questions together in the same way.
void carryLoadings(StateMove& move, std::vector<double> correlations, const View& market) {
  const std::size_t latents = market.latents.size();
  correlations.resize(market.correlations.size());
  const factors::Matrix carry =
      squareRoot(factors::correlationMatrix(correlations, latents)) *
      inverse(squareRoot(factors::correlationMatrix(market.correlations, latents)));
  for (auto& [indicator, forecast] : move.indicators) {
    if (forecast.loadings.size() != latents) continue;
    factors::Vector loadings{};
    std::ranges::copy(forecast.loadings, loadings.begin());
    std::copy_n((loadings * carry).begin(), latents, forecast.loadings.begin());
  }
}

}  // namespace

StateMove Opinion::moveIn(const StatePtr& market) const {
  StateMove move = stated;
  const View view = market->view(Detail::latent);
  if (view.latents.empty()) spreadOverScenarios(move, market);
  if (view.latents.size() > 1) carryLoadings(move, correlations, view);
  return move;
}

}  // namespace lavex::bot
