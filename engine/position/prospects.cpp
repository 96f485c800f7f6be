#include <algorithm>
#include <limits>
#include <random>

#include "engine/numeric/vector.h"
#include "engine/position/position.h"

namespace lavex {

Prospects prospects(const Position& position, const State& now) {
  constexpr int kSamples = 64;
  const Mixture mixture = now.posterior({}, Fineness::oneIndicator);
  std::vector<double> weights = mixture.logWeights;
  normalizeLogs(weights);
  std::mt19937_64 random(1);
  std::discrete_distribution<std::size_t> nodes(weights.begin(), weights.end());
  Prospects result{0, std::numeric_limits<double>::infinity(), 0};
  for (int sample = 0; sample < kSamples; ++sample) {
    const std::size_t node = nodes(random);
    Outcome outcome;
    for (std::size_t i = 0; i < now.size(); ++i) {
      const Indicator& indicator = now.roster()[i];
      std::vector<double> chances;
      for (int c = 0; c < mixture.categories(i); ++c) {
        chances.push_back(std::exp(mixture.row(i, c)[node]));
      }
      outcome.push_back(
          indicator.status >= Status::provisional
              ? indicator.value
              : std::discrete_distribution<Category>(chances.begin(), chances.end())(random));
    }
    const double value = position.paidIn.credits() + payoff(position.trades, outcome);
    result = {result.expected + value / kSamples, std::min(result.worst, value),
              std::max(result.best, value)};
  }
  return result;
}

}  // namespace lavex
