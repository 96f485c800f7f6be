#pragma once

#include <vector>

#include "engine/families/families.h"
#include "engine/position/quote.h"

namespace lavex::testing {

inline IndicatorTerms byScenario(const std::vector<double>& probabilities) {
  return {.forecast = {.byScenario = {probabilities.begin(), probabilities.end()}}};
}

// Three scenarios, four yes/no questions and a number.
inline ModelTerms warTerms() {
  return {ScenarioTerms{{"collapse", "attrition", "victory"}, {0.2, 0.5, 0.3}},
          {byScenario({0.1, 0.6, 0.95}),
           byScenario({0.9, 0.4, 0.05}),
           byScenario({0.3, 0.8, 0.4}),
           byScenario({0.2, 0.3, 0.7}),
           {{AnswerKind::numeric, 0, 100, 7},
            {.byScenario = {Range{20, 5, 35}, Range{50, 30, 70}, Range{75, 65, 85}}}}}};
}

// At the greatest liquidity, the rounding of shares does not show.
inline StatePtr moved(const StatePtr& state, const Move& move) {
  if (buysShares(move)) return quoteBet(state, kLiquidityMax, move).after;
  return state->apply(state->plan(move, 1).step);
}

inline double priceOf(const StatePtr& state, std::size_t indicator) {
  return std::get<double>(state->view(Detail::prices).indicators[indicator].estimate);
}

inline double weightOf(const StatePtr& state, std::size_t scenario) {
  return state->view(Detail::latent).scenarios[scenario].weight;
}

}  // namespace lavex::testing
