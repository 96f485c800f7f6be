#include "tests/simulation/price_log.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "engine/exchange/mean_prices.h"

namespace lavex::simulation {

void PriceLog::pass(const EnumeratedMarket& market, Time from, Time to) {
  ++changes_;
  sums_.resize(market.roster().size());
  for (std::size_t i = 0; to > from && i < sums_.size(); ++i) {
    if (!market.roster()[i].isOpen()) continue;
    const std::vector<double> prices = market.prices(i);
    sums_[i].resize(prices.size());
    for (std::size_t c = 0; c < prices.size(); ++c) {
      sums_[i][c] += static_cast<double>(to - from) * prices[c];
    }
  }
}

bool PriceLog::check(const IndicatorPrice& fixed) const {
  const std::vector<double>& sums = sums_.at(fixed.indicator);
  if (sums.empty() || changes_ > kMeanPriceSamples) return false;
  const double total = std::reduce(sums.begin(), sums.end());
  for (std::size_t c = 0; c < sums.size(); ++c) {
    if (std::abs(fixed.price.at(c) - 1000 * sums[c] / total) < 1) continue;
    throw std::runtime_error(fmt::format("N/A pays {} thousandths where the mean price was {}",
                                         fixed.price[c], sums[c] / total));
  }
  return true;
}

}  // namespace lavex::simulation
