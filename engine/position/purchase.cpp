#include "engine/position/purchase.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/collateral/margin.h"
#include "engine/core/refusal.h"
#include "engine/model/limits.h"
#include "engine/model/quantiles.h"
#include "engine/numeric/normal.h"
#include "engine/numeric/roots.h"

namespace lavex {
namespace {

// A smaller price is not known to a part of itself. Taking it for this one buys too few shares.
constexpr double kPriceMin = 1e-13;

std::vector<double> logsToBuy(const BuyMove& move, std::span<const double> prices) {
  const int categories = static_cast<int>(prices.size());
  if (move.first < 0 || move.last < move.first || move.last >= categories) {
    refuseField("answer", "is not one that the question can have");
  }
  if (move.last - move.first + 1 == categories) refuseField("answer", "must leave something out");
  if (move.amount <= Money()) refuseField("amount", "must be above 0");
  const auto first = prices.begin() + move.first;
  const auto end = prices.begin() + move.last + 1;
  double inside = std::reduce(first, end);
  double outside = std::reduce(prices.begin(), first) + std::reduce(end, prices.end());
  if (move.against) std::swap(inside, outside);
  const double most = logOdds(kProbabilityMax) + std::log(outside / std::max(inside, kPriceMin));
  if (!(most > 1e-6)) {
    throw Refusal(Fault::conflict, "priceAtLimit",
                  fmt::format("answer already has the highest price there is, {}", kProbabilityMax),
                  "answer");
  }
  std::vector<double> logs(categories, move.against ? most : 0);
  std::fill(logs.begin() + move.first, logs.begin() + move.last + 1, move.against ? 0 : most);
  return logs;
}

std::vector<double> logsToReach(const NewsMove& move, const Indicator& indicator,
                                std::span<const double> prices) {
  std::vector<double> logs = pricesFor(indicator.answers, move.estimate, indicator.cuts);
  for (std::size_t c = 0; c < logs.size(); ++c) {
    logs[c] = std::log(logs[c] / std::max(prices[c], kPriceMin));
  }
  const double least = std::ranges::min(logs);
  for (double& log : logs) log -= least;
  return logs;
}

}  // namespace

Purchase::Purchase(const State& state, const MarketMaker& maker, const Move& move)
    : liquidity_(maker.liquidity), margin_(errorMargin(maker.liquidity, state.size(), 0)) {
  const auto* buy = std::get_if<BuyMove>(&move);
  const std::size_t i = buy != nullptr ? buy->indicator : std::get<NewsMove>(move).indicator;
  requireOpen(state.roster(), i);
  indicator_ = static_cast<std::uint32_t>(i);
  prices_ = state.prices(i);
  logs_ = buy != nullptr ? logsToBuy(*buy, prices_)
                         : logsToReach(std::get<NewsMove>(move), state.roster()[i], prices_);
  lands_ = buy != nullptr || std::ranges::min(prices_) >= kPriceMin;
  if (!hasProvisionalAnswer(state.roster())) return;
  pricesGivenFinals_ = state.prices(i, Evidence::finals);
  room_ = std::max(maker.room(state), 0.0);
}

Shares Purchase::shares(double part) const {
  Shares shares{indicator_};
  shares.micros.reserve(logs_.size());
  for (const double log : logs_) {
    shares.micros.push_back(Money::roundedDown(liquidity_ * part * log).micros());
  }
  return shares;
}

double Purchase::costOf(double part) const {
  const auto costAt = [&](std::span<const double> prices) {
    double growth = 0;
    for (std::size_t c = 0; c < logs_.size(); ++c) {
      if (logs_[c] > 0) growth += prices[c] * std::expm1(part * logs_[c]);
    }
    return liquidity_ * std::log1p(growth);
  };
  const double plain = costAt(prices_);
  return pricesGivenFinals_.empty() ? plain : std::max(plain, costAt(pricesGivenFinals_) - room_);
}

double Purchase::partFor(Money budget) const {
  // The charge has one margin, and the other allows for the error of these prices.
  const double aim = budget.credits() - 2 * (margin_ + errorMargin(0, 0, budget.credits()));
  return bracketedRoot([&](double part) { return costOf(part) - aim; }, 0, 1);
}

}  // namespace lavex
