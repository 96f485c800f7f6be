#include "tools/modelling/bot/opinion.h"

#include <algorithm>
#include <cmath>

#include "engine/families/factors/scale.h"
#include "engine/model/binned.h"
#include "engine/position/purchase.h"

namespace lavex::bot {
namespace {

const Distribution* distributionIn(const Forecast& forecast) {
  return forecast.overall ? std::get_if<Distribution>(&*forecast.overall) : nullptr;
}

// The state after buying the shares that take a question to these prices.
StatePtr tiltedTo(const StatePtr& state, std::size_t indicator, const Distribution& prices) {
  // Large enough that rounding the shares to millionths changes no price.
  constexpr double kLiquidity = 1e4;
  const Shares shares = Purchase(*state, {kLiquidity}, NewsMove{indicator, prices}).shares(1);
  return state->apply(stepTrading({&shares, 1}, kLiquidity));
}

bool hasPrices(const State& state, std::size_t indicator, const Distribution& prices) {
  const std::vector<double> now = state.prices(indicator);
  return std::ranges::equal(now, checkedDistribution(state.roster()[indicator].answers, prices),
                            [](double one, double other) { return std::abs(one - other) < 1e-6; });
}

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
  for (Revision& revision : move.indicators) {
    if (distributionIn(revision.forecast) != nullptr) revision.forecast.overall.reset();
  }
  const View view = market->view(Detail::latent);
  if (view.latents.empty()) spreadOverScenarios(move, market);
  if (view.latents.size() > 1) carryLoadings(move, correlations, view);
  return move;
}

StatePtr Opinion::stateIn(const StatePtr& market) const {
  // Shares give the market a shape that no file describes, and that a whole belief does not have.
  const StatePtr base = isComplete(stated, *market) ? market->model() : market;
  const StateMove move = moveIn(base);
  StatePtr belief = base->plan(move, 1).after;
  // Iterative proportional fitting: setting one distribution shifts the other questions' prices.
  constexpr int kRoundsMax = 30;
  for (int round = 0; round < kRoundsMax; ++round) {
    const StatePtr before = belief;
    for (const auto& [indicator, forecast] : stated.indicators) {
      const Distribution* prices = distributionIn(forecast);
      if (prices != nullptr && !hasPrices(*belief, indicator, *prices))
        belief = tiltedTo(belief, indicator, *prices);
    }
    if (belief == before) break;
    belief = belief->plan(move, 1).after;
  }
  return belief;
}

}  // namespace lavex::bot
