#include "tools/modelling/bot/opinion.h"

#include <algorithm>

#include "engine/families/factors/scale.h"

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

// Whether it leaves nothing to the market.
bool isComplete(const StateMove& move, const State& market) {
  const auto isWhole = [&](const Revision& revision) {
    const Forecast& forecast = revision.forecast;
    return market.family() == Family::scenarios ? !forecast.byScenario.empty()
                                                : forecast.overall && !forecast.loadings.empty();
  };
  const auto unknown = std::ranges::count_if(
      market.roster(), [](const Indicator& indicator) { return indicator.value == kLeftOut; });
  return std::ranges::count_if(move.indicators, isWhole) == unknown &&
         (market.family() != Family::scenarios || !move.weights.empty());
}

}  // namespace

StateMove Opinion::moveIn(const StatePtr& market) const {
  StateMove move = stated;
  const View view = market->view(Detail::latent);
  if (view.latents.empty()) spreadOverScenarios(move, market);
  if (view.latents.size() > 1) carryLoadings(move, correlations, view);
  return move;
}

StatePtr Opinion::stateIn(const StatePtr& market) const {
  // Shares give the market a shape that no file describes, and that a whole belief does not have.
  const StatePtr base = isComplete(stated, *market) ? market->model() : market;
  return base->plan(moveIn(base), 1).after;
}

}  // namespace lavex::bot
