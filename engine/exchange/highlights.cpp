#include "engine/exchange/highlights.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "engine/model/quantiles.h"

namespace lavex {
namespace {

constexpr std::size_t kMainIndicatorsMax = 3;
// In total variation distance, which for a yes/no question is the change in its probability.
constexpr double kLargeMoveMin = 0.15;
constexpr std::int64_t kAnnouncementPauseMs = 60LL * 60 * 1000;

double totalVariation(const std::vector<double>& one, const std::vector<double>& other) {
  double sum = 0;
  for (std::size_t c = 0; c < one.size(); ++c) sum += std::abs(one[c] - other[c]);
  return sum / 2;
}

}  // namespace

std::vector<std::size_t> mainIndicators(const Market& market) {
  std::vector<std::size_t> all(market.state->size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::size_t> first(std::min(all.size(), kMainIndicatorsMax));
  const auto rankOf = [&](std::size_t i) {
    return std::tuple(!market.state->roster()[i].isOpen(),
                      -std::abs(market.listing->indicators[i].weight.value_or(0)), i);
  };
  std::ranges::partial_sort_copy(all, first, {}, rankOf, rankOf);
  return first;
}

std::optional<Estimate> forecastOf(const State& state, std::size_t indicator) {
  if (indicator >= state.size()) return std::nullopt;
  const Indicator& listed = state.roster()[indicator];
  if (listed.status != Status::open && listed.status != Status::closed) return std::nullopt;
  return estimateFrom(state.prices(indicator), listed.answers, listed.cuts, listed.form);
}

std::optional<ForecastMoved> largeMove(const Market& market, const State& before) {
  const State& after = *market.state;
  std::size_t moved = 0;
  double largest = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!after.roster()[i].isOpen()) continue;
    const double distance = totalVariation(before.prices(i), after.prices(i));
    if (distance > largest) std::tie(moved, largest) = std::tuple(i, distance);
  }
  if (largest < kLargeMoveMin) return std::nullopt;
  return ForecastMoved{market.listing->indicators[moved].question, forecastOf(before, moved),
                       forecastOf(after, moved), market.version};
}

Time quietUntil(const Market& market) {
  return market.announcedAt == 0 ? 0 : market.announcedAt + kAnnouncementPauseMs;
}

void announceMove(const CommandContext& context, Id market, const ForecastMoved& moved) {
  const Market& found = context.market(market);
  // Another server may have been first.
  if (context.now >= quietUntil(found)) context.post(found, {.fact = moved});
}

}  // namespace lavex
