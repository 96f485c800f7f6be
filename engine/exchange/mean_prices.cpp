#include "engine/exchange/mean_prices.h"

#include <algorithm>
#include <cmath>

#include "engine/numeric/vector.h"

namespace lavex {

std::vector<std::uint32_t> awaitingPrices(const Roster& roster) {
  std::vector<std::uint32_t> indicators;
  for (std::uint32_t i = 0; i < roster.size(); ++i) {
    if (roster[i].isFinal() && roster[i].price && roster[i].price->empty()) indicators.push_back(i);
  }
  std::ranges::sort(indicators, {}, [&](std::uint32_t i) { return roster[i].closedRank; });
  return indicators;
}

MeanPrices::MeanPrices(std::vector<std::uint32_t> indicators, Time from, Time to,
                       std::int64_t changes)
    : indicators_(std::move(indicators)),
      from_(from),
      to_(to),
      samples_(changes > kMeanPriceSamples && to > from),
      sums_(indicators_.size()) {}

double MeanPrices::weightBefore(Time time) const {
  const auto elapsed = static_cast<double>(std::clamp(time, from_, to_) - from_);
  return samples_ ? std::round(kMeanPriceSamples * elapsed / static_cast<double>(to_ - from_))
                  : elapsed;
}

void MeanPrices::add(StatePtr state, Time since) {
  // Servers' clocks can differ a little, so a later version may have an earlier time.
  const double weight = std::max(weightBefore(since) - counted_, 0.0);
  counted_ += weight;
  for (std::size_t place = 0; state_ && weight > 0 && place < indicators_.size(); ++place) {
    if (indicators_[place] >= state_->size()) continue;
    const std::vector<double> prices = state_->prices(indicators_[place]);
    sums_[place].resize(prices.size());
    addScaled(sums_[place], weight, prices);
  }
  state_ = std::move(state);
}

std::vector<IndicatorPrice> MeanPrices::finish() const {
  std::vector<IndicatorPrice> found;
  for (std::size_t place = 0; place < indicators_.size(); ++place) {
    const std::uint32_t i = indicators_[place];
    if (!sums_[place].empty()) {
      found.push_back({i, settlementPriceOf(sums_[place])});
      continue;
    }
    // It may have closed with an answer that has since been corrected.
    const bool hasAnswer = state_->roster()[i].value != kLeftOut;
    const StatePtr unanswered = hasAnswer ? state_->apply(StatusChange{i}) : state_;
    found.push_back({i, settlementPriceOf(unanswered->prices(i))});
  }
  return found;
}

}  // namespace lavex
