#include "tests/simulation/outcomes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lavex::simulation {

std::vector<Outcome> outcomesOf(const Roster& roster) {
  std::vector<Outcome> outcomes{{}};
  for (const Indicator& indicator : roster) {
    const bool isKnown = indicator.isFinal() && !indicator.price;
    const int first = isKnown ? indicator.value : 0;
    const int last = isKnown ? indicator.value : indicator.answers.categories() - 1;
    std::vector<Outcome> longer;
    for (const Outcome& outcome : outcomes) {
      for (int answer = first; answer <= last; ++answer) {
        longer.emplace_back(outcome).push_back(static_cast<Category>(answer));
      }
    }
    outcomes = std::move(longer);
  }
  return outcomes;
}

ByOutcome logProbabilitiesOf(const State& state, std::span<const Outcome> outcomes) {
  ByOutcome logs;
  for (const Outcome& outcome : outcomes) logs.push_back(state.logProbability(outcome));
  return logs;
}

double logConditional(const State& state, const Outcome& outcome) {
  Outcome closed(outcome.begin(), outcome.begin() + std::ssize(state.roster()));
  for (std::size_t i = 0; i < closed.size(); ++i) {
    if (state.roster()[i].isOpen()) closed[i] = kLeftOut;
  }
  const bool anyClosed = std::ranges::any_of(closed, [](Category c) { return c != kLeftOut; });
  return state.logProbability(outcome) - (anyClosed ? state.logProbability(closed) : 0);
}

ByOutcome conditionalPayoffs(const Leg& leg, std::span<const Outcome> outcomes) {
  ByOutcome payoffs;
  for (const Outcome& outcome : outcomes) {
    payoffs.push_back(leg.liquidity *
                      (logConditional(*leg.after, outcome) - logConditional(*leg.before, outcome)));
  }
  return payoffs;
}

double logSumOf(std::span<const double> logs) {
  const double peak = std::ranges::max(logs);
  double sum = 0;
  for (const double log : logs) sum += std::exp(log - peak);
  return peak + std::log(sum);
}

}  // namespace lavex::simulation
