#include "tests/simulation/claims.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace lavex::simulation {

void requireCovered(Id account, double paidIn, double payoff) {
  if (paidIn + payoff >= -kFloatingNoise) return;
  throw std::runtime_error(
      fmt::format("account {} paid in {} and can lose {}", account, paidIn, -payoff));
}

void Claims::book(const Event& event, const Traded& trade) {
  std::int64_t sets = 0;
  for (const auto& [indicator, micros] : trade.shares) {
    std::vector<std::int64_t>& held = shares[indicator];
    held.resize(micros.size());
    for (std::size_t c = 0; c < micros.size(); ++c) held[c] += micros[c];
    const std::int64_t least = std::ranges::min(held);
    if (least < 0) throw std::runtime_error("it sold shares that were not held");
    for (std::int64_t& count : held) count -= least;
    sets += least;
  }
  if (Money::fromMicros(sets) != trade.completeSets) {
    throw std::runtime_error(fmt::format("it made {} millionths of complete sets", sets));
  }
  // A fill's stake comes from its order's reserve.
  const Money paid = (trade.order != 0 ? trade.worstLoss : Money()) - event.gain();
  paidIn += paid;
  legsPaidIn += paid + trade.completeSets - trade.shareCost;
}

void Claims::collectShares(const Roster& roster, Money paid) {
  Money due;
  for (std::size_t i = 0; i < roster.size(); ++i) {
    const Indicator& indicator = roster[i];
    if (!indicator.isFinal() || (indicator.price && indicator.price->empty())) continue;
    auto held = shares.extract(i);
    if (!held) continue;
    if (!indicator.price) {
      due += Money::fromMicros(held.mapped().at(indicator.value));
      continue;
    }
    std::int64_t billionths = 0;
    for (std::size_t c = 0; c < held.mapped().size(); ++c) {
      billionths += held.mapped()[c] * indicator.price->at(c);
    }
    due += Money::fromMicros(billionths / 1000);
    paidAtPrices += Money::fromMicros(billionths / 1000);
    pricedShares.insert(std::move(held));
  }
  paidIn -= paid;
  if (paid == due) return;
  throw std::runtime_error(fmt::format("shares paid {} and were due {}", paid.text(), due.text()));
}

double Claims::owedIn(std::size_t place, const Outcome& outcome) const {
  std::int64_t micros = (legsPaidIn - paidAtPrices).micros();
  for (const auto& [indicator, held] : shares) micros += held[outcome[indicator]];
  for (const auto& [indicator, held] : pricedShares) micros += held[outcome[indicator]];
  return static_cast<double>(micros) / 1e6 + legs[place];
}

}  // namespace lavex::simulation
