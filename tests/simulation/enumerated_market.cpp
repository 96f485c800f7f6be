#include "tests/simulation/enumerated_market.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lavex::simulation {

bool EnumeratedMarket::agrees(const Outcome& outcome, Evidence evidence) const {
  return evidence == Evidence::finals ||
         std::ranges::equal(outcome, roster(), [](Category answer, const Indicator& indicator) {
           return indicator.value == kLeftOut || answer == indicator.value;
         });
}

double EnumeratedMarket::logZ(Evidence evidence) const {
  ByOutcome terms;
  for (std::size_t x = 0; x < outcomes_.size(); ++x) {
    if (agrees(outcomes_[x], evidence)) terms.push_back(logQ_[x]);
  }
  return logSumOf(terms);
}

std::vector<double> EnumeratedMarket::prices(std::size_t indicator) const {
  const double total = logZ(Evidence::all);
  std::vector<double> prices(tilts_[indicator].size());
  for (std::size_t x = 0; x < outcomes_.size(); ++x) {
    if (!agrees(outcomes_[x], Evidence::all)) continue;
    prices[outcomes_[x][indicator]] += std::exp(logQ_[x] - total);
  }
  return prices;
}

std::optional<std::vector<std::size_t>> EnumeratedMarket::restate(StatePtr state) {
  const std::vector<Outcome> earlier = std::exchange(outcomes_, outcomesOf(state->roster()));
  for (std::size_t i = tilts_.size(); i < state->size(); ++i) {
    tilts_.emplace_back(state->roster()[i].answers.categories());
  }
  move(std::move(state));
  std::vector<std::size_t> places;
  for (const Outcome& outcome : outcomes_) {
    const Outcome start(outcome.begin(), outcome.begin() + std::ssize(earlier.front()));
    const auto found = std::ranges::lower_bound(earlier, start);
    if (found == earlier.end() || *found != start) return std::nullopt;
    places.push_back(found - earlier.begin());
  }
  return places;
}

void EnumeratedMarket::tradeShares(std::span<const Shares> traded, double liquidity) {
  for (const auto& [indicator, micros] : traded) {
    for (std::size_t c = 0; c < micros.size(); ++c) {
      tilts_[indicator][c] += static_cast<double>(micros[c]) / 1e6 / liquidity;
    }
  }
  addTilts();
}

void EnumeratedMarket::move(StatePtr state) {
  state_ = std::move(state);
  logP_ = logProbabilitiesOf(*state_, outcomes_);
  addTilts();
}

void EnumeratedMarket::addTilts() {
  logQ_ = logP_;
  for (std::size_t x = 0; x < outcomes_.size(); ++x) {
    for (std::size_t i = 0; i < tilts_.size(); ++i) {
      if (outcomes_[x][i] != kLeftOut) logQ_[x] += tilts_[i][outcomes_[x][i]];
    }
  }
}

}  // namespace lavex::simulation
