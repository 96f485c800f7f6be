#include "tools/modelling/learn/fitting.h"

#include <algorithm>
#include <cmath>

namespace lavex::learn {

double Sample::baseRate() const {
  double hits = 0.5;
  for (std::size_t row = 0; row < outcomes.size(); ++row) hits += weight(row) * outcomes[row];
  return hits / static_cast<double>(outcomes.size() + 1);
}

Sample Examples::sample(RowRange range, std::optional<double> halfLife) const {
  Sample result{inputs.view().part(range), range.of(outcomes)};
  if (!halfLife) return result;
  // Smaller weights would change nothing, and subnormal numbers are slow.
  constexpr double kHalvingsMax = 30;
  double sum = 0;
  for (const double time : range.of(times)) {
    const double halvings = std::min((times[range.last - 1] - time) / *halfLife, kHalvingsMax);
    sum += result.weights.emplace_back(std::exp2(-halvings));
  }
  for (float& weight : result.weights)
    weight *= static_cast<float>(static_cast<double>(range.size()) / sum);
  return result;
}

double logLossAt(double logOdds, double outcome) {
  return std::log(1 + std::exp(-std::abs(logOdds))) + std::max(logOdds, 0.0) - outcome * logOdds;
}

double meanLogLoss(std::span<const double> logOdds, std::span<const float> outcomes) {
  double sum = 0;
  for (std::size_t row = 0; row < logOdds.size(); ++row)
    sum += logLossAt(logOdds[row], outcomes[row]);
  return sum / static_cast<double>(logOdds.size());
}

bool EarlyStopping::improves(double loss) {
  // A share of the loss that is too small to be worth more rounds.
  constexpr double kGainMin = 1e-4;
  if (++rounds_ > 1 && !(loss < bestLoss_ * (1 - kGainMin))) return false;
  bestRounds_ = rounds_;
  bestLoss_ = loss;
  return true;
}

}  // namespace lavex::learn
