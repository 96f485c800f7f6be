#include "tools/bench/lmsr.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lavex::bench {

Lmsr::Lmsr(double liquidity, std::span<const double> prices) : liquidity_(liquidity) {
  for (const double price : prices) outstanding_.push_back(liquidity * std::log(price));
}

double Lmsr::costAt(std::span<const double> outstanding) const {
  const double peak = std::ranges::max(outstanding);
  double sum = 0;
  for (const double shares : outstanding) sum += std::exp((shares - peak) / liquidity_);
  return peak + liquidity_ * std::log(sum);
}

std::vector<double> Lmsr::prices() const {
  const double cost = costAt(outstanding_);
  std::vector<double> prices = outstanding_;
  for (double& price : prices) price = std::exp((price - cost) / liquidity_);
  return prices;
}

std::vector<double> Lmsr::buy(const BuyMove& move) {
  const std::vector<double> now = prices();
  const double price = std::reduce(now.begin() + move.first, now.begin() + move.last + 1);
  const double count =
      liquidity_ * std::log1p(std::expm1(move.amount.credits() / liquidity_) / price);
  std::vector<double> shares(now.size());
  for (Category c = move.first; c <= move.last; ++c) {
    shares[c] = count;
    outstanding_[c] += count;
  }
  return shares;
}

double Lmsr::valueOf(std::span<const double> shares) const {
  std::vector<double> after = outstanding_;
  for (std::size_t c = 0; c < after.size(); ++c) after[c] -= shares[c];
  return costAt(outstanding_) - costAt(after);
}

}  // namespace lavex::bench
