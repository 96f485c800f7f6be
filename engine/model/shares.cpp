#include "engine/model/shares.h"

#include <algorithm>

#include "engine/core/refusal.h"
#include "engine/model/tilt_codec.h"

namespace lavex {
namespace {

template <typename Holdings>
auto placeIn(Holdings& holdings, std::size_t indicator) {
  return std::ranges::lower_bound(holdings, indicator, {}, [](const ShareHolding& holding) {
    return std::size_t{holding.shares.indicator};
  });
}

Shares plus(Shares shares, const Shares& added) {
  ensure(shares.micros.size() == added.micros.size(), "shares are of their question's answers");
  for (std::size_t c = 0; c < added.micros.size(); ++c) {
    shares.micros[c] =
        (Money::fromMicros(shares.micros[c]) + Money::fromMicros(added.micros[c])).micros();
  }
  return shares;
}

}  // namespace

Money Shares::most() const { return Money::fromMicros(std::ranges::max(micros)); }

const ShareHolding* holdingOf(const ShareHoldings& holdings, std::size_t indicator) {
  const auto place = placeIn(holdings, indicator);
  return place != holdings.end() && place->shares.indicator == indicator ? &*place : nullptr;
}

Money completeSets(const ShareHoldings& holdings, const Shares& bought) {
  const ShareHolding* held = holdingOf(holdings, bought.indicator);
  if (held == nullptr) return {};
  return Money::fromMicros(std::ranges::min(plus(held->shares, bought).micros));
}

void addShares(ShareHoldings& holdings, std::span<const Shares> traded, Money cost) {
  for (const Shares& change : traded) {
    auto held = placeIn(holdings, change.indicator);
    if (held == holdings.end() || held->shares.indicator != change.indicator) {
      held = holdings.insert(held,
                             {{change.indicator, std::vector<std::int64_t>(change.micros.size())}});
    }
    const Money before = held->shares.most();
    held->shares = plus(std::move(held->shares), change);
    const std::int64_t sets = std::ranges::min(held->shares.micros);
    ensure(sets >= 0, "nobody sells shares that they do not hold");
    for (std::int64_t& micros : held->shares.micros) micros -= sets;
    if (held->shares.most() == Money()) {
      holdings.erase(held);
    } else if (change.most() > Money()) {
      held->cost += cost;
    } else {
      const double kept = held->shares.most().credits() / before.credits();
      held->cost = Money::roundedUp(held->cost.credits() * kept);
    }
  }
}

bool paysShares(const Indicator& indicator) {
  return indicator.isFinal() &&
         (indicator.value != kLeftOut || (indicator.price && !indicator.price->empty()));
}

Money sharePayout(const Shares& shares, const Indicator& indicator) {
  if (indicator.value != kLeftOut) return Money::fromMicros(shares.micros.at(indicator.value));
  // In two parts, so that no product overflows.
  std::int64_t whole = 0;
  std::int64_t rest = 0;
  for (std::size_t c = 0; c < shares.micros.size(); ++c) {
    const std::int64_t units = indicator.price->at(c);
    whole += shares.micros[c] / kPriceUnits * units;
    rest += shares.micros[c] % kPriceUnits * units;
  }
  return Money::fromMicros(whole + rest / kPriceUnits);
}

double meanPayout(const Shares& shares, const State& now) {
  const Indicator& indicator = now.roster().at(shares.indicator);
  if (indicator.value != kLeftOut || (indicator.price && !indicator.price->empty())) {
    return sharePayout(shares, indicator).credits();
  }
  const std::vector<double> prices = now.prices(shares.indicator);
  double mean = 0;
  for (std::size_t c = 0; c < prices.size(); ++c) mean += prices[c] * shares.count(c);
  return mean;
}

Money collectShares(ShareHoldings& holdings, const Roster& roster) {
  Money due;
  std::erase_if(holdings, [&](const ShareHolding& holding) {
    const Indicator& indicator = roster.at(holding.shares.indicator);
    if (paysShares(indicator)) due += sharePayout(holding.shares, indicator);
    return paysShares(indicator);
  });
  return due;
}

Step stepTrading(std::span<const Shares> traded, double liquidity, std::optional<Step> ofModel) {
  TiltingStep step{.ofModel = std::move(ofModel)};
  for (const Shares& shares : traded) {
    Tilts::Change& change = step.changes.emplace_back(Tilts::Change{shares.indicator});
    change.logs.reserve(shares.micros.size());
    for (std::size_t c = 0; c < shares.micros.size(); ++c) {
      change.logs.push_back(shares.count(c) / liquidity);
    }
  }
  return step.pack();
}

}  // namespace lavex
