#include "tools/bench/workload/random_factors.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/families/factors/scale.h"
#include "engine/families/families.h"
#include "engine/numeric/normal.h"

namespace lavex::workload {
namespace {

std::vector<double> randomLoadings(Random& random, const FactorTerms& latent, std::size_t home,
                                   double crossMax, double strongest) {
  const std::size_t count = latent.factors.size();
  factors::Vector loadings{};
  for (std::size_t f = 0; f < count; ++f)
    loadings[f] = f == home ? 1 : random.uniform(-crossMax, crossMax);
  const double joint =
      std::sqrt(inner(loadings, factors::correlationMatrix(latent.correlations, count) * loadings));
  loadings = (random.chance(0.25) ? -1 : 1) * random.uniform(0.3, strongest) / joint * loadings;
  return {loadings.begin(), loadings.begin() + count};
}

Move trialFactorMove(Random& random, const State& state, FactorBet kind) {
  const View view = state.view(Detail::prices);
  const std::size_t f = random.below(view.latents.size());
  const std::size_t i = anyOpen(random, state);
  const auto shifted = [&](const LatentView& latent) {
    return latent.mean + latent.sd * random.sign() * random.uniform(0.02, 0.8);
  };
  const auto stretch = [&] { return std::exp(random.uniform(0.02, 0.4)); };
  const LatentView& latent = view.latents[f];
  if (kind == FactorBet::shift || kind == FactorBet::held)
    return LatentMove{shifted(latent), latent.sd, f, kind == FactorBet::held};
  if (kind == FactorBet::narrow) return LatentMove{latent.mean, latent.sd / stretch(), f};
  if (kind == FactorBet::widen) return LatentMove{latent.mean, latent.sd * stretch(), f};
  if (kind == FactorBet::news) return NewsMove{i, nudged(random, view.indicators[i].estimate, 2)};
  if (kind == FactorBet::price) return PriceMove{i, nudged(random, view.indicators[i].estimate, 2)};
  if (kind == FactorBet::loadings) {
    std::vector<double> loadings = view.indicators[i].loadings;
    for (double& loading : loadings) loading += random.uniform(-0.2, 0.2);
    return StateMove{{{i, {.loadings = loadings}}}};
  }
  CloudMove move{.correlations = view.correlations};
  for (double& correlation : move.correlations) {
    correlation = std::tanh(std::atanh(correlation) + random.sign() * random.uniform(0.02, 0.4));
  }
  if (kind == FactorBet::tilt) return move;
  for (const LatentView& each : view.latents) {
    move.means.push_back(shifted(each));
    move.sds.push_back(each.sd * std::pow(stretch(), random.sign()));
  }
  return move;
}

}  // namespace

ModelTerms randomFactorTerms(Random& random, std::size_t factors, const MarketShape& shape) {
  FactorTerms latent{std::vector<FactorTerms::Factor>(factors),
                     std::vector<double>(factors * (factors - 1) / 2)};
  for (double& correlation : latent.correlations)
    correlation = random.uniform(-0.8, 0.8) / (factors - 1);
  const double crossMax = std::array{0.0, 0.25, 0.95}[random.below(3)];
  const double strongest = random.uniform(0.6, 0.85);
  ModelTerms terms = randomTerms(random, shape);
  for (std::size_t i = 0; i < terms.indicators.size(); ++i) {
    Forecast& forecast = terms.indicators[i].forecast;
    forecast.loadings =
        randomLoadings(random, latent, i % factors, i < factors ? 0 : crossMax, strongest);
    if (terms.indicators[i].answers.isYesNo())
      forecast.overall = logistic(random.uniform(-1, 1) * (random.chance(0.1) ? 7 : 3));
  }
  terms.latent = std::move(latent);
  return terms;
}

StatePtr randomFactorMarket(Random& random, std::size_t factors, const MarketShape& shape) {
  return resolveLast(random, openState(randomFactorTerms(random, factors, shape)), shape.resolved);
}

std::string_view nameOf(FactorBet kind) {
  constexpr std::array kNames{"shift", "held shift", "narrow", "widen",   "tilt",
                              "cloud", "news",       "price",  "loadings"};
  return kNames[static_cast<std::size_t>(kind)];
}

Move randomFactorMove(Random& random, const State& state, FactorBet kind) {
  return firstTaken(state, [&] { return trialFactorMove(random, state, kind); });
}

}  // namespace lavex::workload
