#pragma once

#include <vector>

#include "engine/families/families.h"

namespace lavex::testing {

inline IndicatorTerms loaded(double probability, std::vector<double> loadings) {
  return {.forecast = {probability, std::move(loadings)}};
}

// Two latents, the second in other units, with seven yes/no questions and a number.
inline ModelTerms twoFactorTerms(double correlation) {
  return {FactorTerms{{{0, 1}, {2035, 8}}, {correlation}},
          {loaded(0.3, {0.8, 0}),
           loaded(0.6, {-0.7, 0.2}),
           loaded(0.9, {0.5, 0.3}),
           loaded(0.45, {0.6, -0.1}),
           loaded(0.2, {0, 0.75}),
           loaded(0.5, {0.2, 0.6}),
           loaded(0.05, {-0.3, 0.8}),
           {{AnswerKind::numeric, 0, 100, 3}, {Range{55, 30, 80}, {0.1, -0.65}}}}};
}

// The questions of several continuous markets, each on a latent of its own.
inline ModelTerms sideBySide(const std::vector<ModelTerms>& markets) {
  ModelTerms terms{FactorTerms{std::vector<FactorTerms::Factor>(markets.size())}};
  for (std::size_t factor = 0; factor < markets.size(); ++factor) {
    for (IndicatorTerms indicator : markets[factor].indicators) {
      const double loading = indicator.forecast.loadings[0];
      indicator.forecast.loadings.assign(markets.size(), 0);
      indicator.forecast.loadings[factor] = loading;
      terms.indicators.push_back(std::move(indicator));
    }
  }
  return terms;
}

}  // namespace lavex::testing
