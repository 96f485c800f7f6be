#include "engine/exchange/pricing.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/core/refusal.h"
#include "engine/model/families.h"
#include "engine/position/quote.h"

namespace lavex {
namespace {

void requireVersion(const Market& market, std::optional<Version> expected) {
  if (!expected || *expected == market.version) return;
  throw Refusal(Fault::conflict, "versionConflict",
                fmt::format("the market has moved: it is at version {}, and expectedVersion is {}",
                            market.version, *expected),
                "expectedVersion");
}

// The liquidity that a command asks for, given as such or as a subsidy, with its deposit.
Funding askedFunding(const State& state, std::optional<double> liquidity,
                     std::optional<Money> subsidy, double liquidityMax) {
  if (liquidity.has_value() == subsidy.has_value()) {
    refuseField("liquidity", "or subsidy must be given, and not both");
  }
  if (subsidy) return fundingFor(state, *subsidy, liquidityMax);
  requireBetween("liquidity", *liquidity, kLiquidityMin, liquidityMax);
  return {*liquidity, liquidityDeposit(state, *liquidity)};
}

Quote quoteMove(const Market& market, const PlaceBet& bet) {
  try {
    return quoteBet(market.state, market.liquidity, bet.move, bet.budget);
  } catch (const Refusal& refusal) {
    if (refusal.field().empty() || refusal.field() == "budget") throw;
    throw refusal.within("move");
  }
}

Price unchanged(const Market& market) {
  return {.version = market.version,
          .before = market.state,
          .after = market.state,
          .liquidity = market.liquidity,
          .isForPoints = market.listing && market.listing->cap};
}

}  // namespace

void requireTrading(const Market& market) {
  if (market.phase == Phase::open) return;
  throw Refusal(Fault::conflict, "marketClosed", "all of the market's questions are closed");
}

bool isUnsettled(const Market& market) {
  return market.phase == Phase::open || market.phase == Phase::closed;
}

void requireUnsettled(const Market& market) {
  if (isUnsettled(market)) return;
  throw Refusal(Fault::conflict, "marketClosed",
                "all of the market's questions are resolved for good");
}

Price priceBet(const Market& market, const PlaceBet& bet) {
  requireTrading(market);
  requireVersion(market, bet.expectedVersion);
  Quote quote = quoteMove(market, bet);
  if (bet.maxStake && quote.stake > *bet.maxStake) {
    throw Refusal(Fault::conflict, "stakeTooHigh",
                  fmt::format("the stake is {} credits, above maxStake", quote.stake.text()),
                  "maxStake");
  }
  Price price = unchanged(market);
  price.after = std::move(quote.after);
  price.cost = price.worstLoss = quote.stake;
  price.step = std::move(quote.step);
  price.reach = quote.reach;
  return price;
}

Price nettedWith(Position position, Price price) {
  price.paidIn = position.paidIn;
  position.paidIn += price.worstLoss;
  position.trades.push_back(
      {{price.before, price.after, price.liquidity}, price.step, price.worstLoss});
  price.cost -= freeCash(position, *price.after);
  return price;
}

PlannedSale::PlannedSale(const Market& market, Position position, const Sell& sale)
    : position_(std::move(position)), minCash_(sale.minCash), price_(unchanged(market)) {
  requireBetween("fraction", sale.fraction, 0, 1);
  requireUnsettled(market);
  requireVersion(market, sale.expectedVersion);
  const bool isSoldOut = position_.trades.empty() || position_.trades.back().sold == 1;
  plan_ = planSale(position_, market.state, market.liquidity, isSoldOut ? 0 : sale.fraction);
  price_.after = plan_.after;
  price_.step = plan_.step;
  price_.reach = plan_.sold;
  price_.shortfall = plan_.shortfall;
  price_.paidIn = position_.paidIn;
}

Price PlannedSale::nettedFor(std::optional<Money> enough) const {
  const Sale sale = netSale(plan_, position_, price_.before, price_.liquidity, enough);
  Price price = price_;
  price.worstLoss = sale.worstLoss;
  price.cost = -sale.cash;
  if (-price.paid() < minCash_) {
    throw Refusal(Fault::conflict, "cashTooLow",
                  fmt::format("the sale returns {} credits, below minCash", (-price.paid()).text()),
                  "minCash");
  }
  return price;
}

Price priceSale(const Market& market, Position position, const Sell& sale) {
  return PlannedSale(market, std::move(position), sale).netted();
}

Price priceOpening(const CreateMarket& opening, std::span<const Answers> answers) {
  ModelTerms terms{opening.latent};
  for (std::size_t index = 0; index < answers.size(); ++index) {
    terms.indicators.push_back({answers[index], opening.indicators[index].forecast});
  }
  const StatePtr state = openState(terms);
  const Funding funding = askedFunding(*state, opening.liquidity, opening.subsidy, kLiquidityMax);
  return {.after = state, .liquidity = funding.liquidity, .cost = funding.deposit};
}

Price priceIndicator(const Market& market, const IndicatorTerms& terms) {
  requireUnsettled(market);
  Price price = unchanged(market);
  price.after = market.state->withIndicator(terms);
  if (!price.isForPoints) price.cost = indicatorDeposit(*price.after, market.liquidity);
  return price;
}

Price priceLiquidity(const Market& market, const AddLiquidity& raise) {
  requireTrading(market);
  const Funding added =
      askedFunding(*market.state, raise.liquidity, raise.subsidy, kLiquidityMax - market.liquidity);
  Price price = unchanged(market);
  price.liquidity += added.liquidity;
  if (!price.isForPoints) price.cost = added.deposit;
  return price;
}

}  // namespace lavex
