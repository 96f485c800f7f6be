#include "engine/exchange/pricing.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/families/families.h"
#include "engine/position/quote.h"

namespace lavex {
namespace {

// What the house adds unless the admin names an amount.
constexpr double kUsualHouseLiquidity = 100;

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
  return fundingOf(state, *liquidity);
}

Quote quoteMove(const Price& start, const PlaceBet& bet) {
  try {
    return quoteBet(start.before, {start.liquidity, start.backing}, bet.move, bet.budget);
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
          .backing = market.backing,
          .isForPoints = market.listing && market.listing->cap};
}

// The same, but with the backing that any change of the market needs.
Price backed(const Market& market) {
  Price price = unchanged(market);
  if (price.backing) return price;
  price.upgrade = upgradeFunding(*market.state, market.liquidity);
  price.backing = price.upgrade->backing;
  return price;
}

Price withQuote(Price price, Quote quote) {
  price.after = std::move(quote.after);
  price.cost = price.worstLoss = quote.stake;
  price.step = std::move(quote.step);
  price.reach = quote.reach;
  price.shortfall = quote.shortfall;
  price.surcharge = quote.surcharge;
  *price.backing += quote.charge;
  price.isOnlyShares = quote.shares.has_value();
  (price.isOnlyShares ? price.shareCost : price.charge) = quote.charge;
  if (quote.shares) price.shares.push_back(std::move(*quote.shares));
  return price;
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

MarketMaker makerOf(const Market& market) { return {market.liquidity, backed(market).backing}; }

Sale saleOf(const Market& market, const Position& position, const Sell& command) {
  const MarketMaker maker = makerOf(market);
  SaleTerms terms(command.fraction);
  terms.indicator = command.indicator;
  terms.keepsShares = command.keepsShares;
  // For points nothing is paid in, and the cap limits what a sale may put at risk.
  if (!unchanged(market).isForPoints) terms.minCash = command.minCash;
  Sale sale = quoteSale(position, market.state, maker, terms);
  if (sale.sold > 0 || !sale.shares.empty() || sale.shortfall != Shortfall::cash) return sale;
  // Nothing can be sold within minCash, so the seller is told what the whole would take.
  terms.minCash.reset();
  return quoteSale(position, market.state, maker, terms);
}

Price priceBet(const Market& market, const PlaceBet& bet) {
  requireTrading(market);
  requireVersion(market, bet.expectedVersion);
  Price price = backed(market);
  Quote quote = quoteMove(price, bet);
  if (bet.maxStake && quote.stake > *bet.maxStake) {
    throw Refusal(Fault::conflict, "stakeTooHigh",
                  fmt::format("the stake is {} credits, above maxStake", quote.stake.text()),
                  "maxStake");
  }
  if (bet.minShares && !quote.shares) refuseField("minShares", "is only for buy and news");
  if (bet.minShares && quote.shares->most() < *bet.minShares) {
    throw Refusal(
        Fault::conflict, "sharesTooFew",
        fmt::format("the bet buys {} shares, fewer than minShares", quote.shares->most().text()),
        "minShares");
  }
  return withQuote(std::move(price), std::move(quote));
}

std::optional<Price> priceFill(const Market& market, const Move& move, Money budget) {
  Price price = backed(market);
  std::optional<Quote> quote =
      quoteWithoutSurcharge(market.state, {market.liquidity, price.backing}, move, budget);
  return quote ? std::optional(withQuote(std::move(price), std::move(*quote))) : std::nullopt;
}

Price priceMatch(const Market& market, Shares shares, Money cost) {
  Price price = unchanged(market);
  price.step = stepTrading({}, market.liquidity);
  price.cost = price.worstLoss = price.shareCost = cost;
  price.shares.push_back(std::move(shares));
  price.isOnlyShares = true;
  return price;
}

Price nettedWith(const Holding& holding, Position position, Price price) {
  price.holding = {holding.legsPaidIn, holding.lastTrade};
  position.add(price.before, price.liquidity,
               Quote{price.step, price.after, price.worstLoss, price.reach, price.charge});
  price.cost -= freeCash(position, *price.after);
  return price;
}

Price priceSale(const Market& market, const Holding& holding, const Position& position,
                const Sell& command) {
  requireBetween("fraction", command.fraction, 0, 1);
  requireUnsettled(market);
  requireVersion(market, command.expectedVersion);
  if (command.indicator && holdingOf(position.shares, *command.indicator) == nullptr) {
    throw Refusal(Fault::conflict, "noPosition", "you hold no shares of this question",
                  "questionId");
  }
  Price price = backed(market);
  Sale sale = saleOf(market, position, command);
  ShareHoldings left = position.shares;
  addShares(left, sale.shares, -sale.shareCash);
  for (const ShareHolding& held : left) price.holdingsLeft.push_back(held.shares.indicator);
  if (!unsoldBets(position.trades).empty()) price.movesLeft = 1 - sale.sold;
  price.holding = {holding.legsPaidIn, holding.lastTrade};
  price.after = std::move(sale.after);
  price.step = std::move(sale.step);
  price.cost = -sale.cash;
  price.worstLoss = sale.worstLoss;
  price.reach = sale.sold > 0 || sale.shares.empty() ? sale.sold : command.fraction;
  price.shortfall = sale.shortfall;
  price.charge = sale.charge;
  price.shares = std::move(sale.shares);
  price.shareCost = -sale.shareCash;
  price.isOnlyShares = sale.sold == 0;
  *price.backing += price.charge + price.shareCost;
  if (-price.paid() < command.minCash) {
    throw Refusal(Fault::conflict, "cashTooLow",
                  fmt::format("the sale returns {} credits, below minCash", (-price.paid()).text()),
                  "minCash");
  }
  return price;
}

Price priceOpening(const CreateMarket& opening, std::span<const Answers> answers) {
  ModelTerms terms{opening.latent};
  for (std::size_t index = 0; index < answers.size(); ++index) {
    terms.indicators.push_back({answers[index], opening.indicators[index].forecast});
  }
  const StatePtr state = openState(terms);
  const Funding funding = askedFunding(*state, opening.liquidity, opening.subsidy, kLiquidityMax);
  return {.after = state,
          .liquidity = funding.liquidity,
          .cost = funding.deposit,
          .backing = funding.backing};
}

Price priceIndicator(const Market& market, const IndicatorTerms& terms) {
  requireUnsettled(market);
  Price price = backed(market);
  price.after = market.state->withIndicator(terms);
  const Funding added = indicatorFunding(*price.after, market.liquidity);
  *price.backing += added.backing;
  if (!price.isForPoints) price.cost = added.deposit;
  return price;
}

Price priceLiquidity(const Market& market, const AddLiquidity& raise) {
  requireTrading(market);
  const bool isUsual = raise.fromHouse && !raise.liquidity && !raise.subsidy;
  const Funding added =
      askedFunding(*market.state, isUsual ? kUsualHouseLiquidity : raise.liquidity, raise.subsidy,
                   kLiquidityMax - market.liquidity);
  Price price = backed(market);
  price.liquidity += added.liquidity;
  *price.backing += added.backing;
  if (!price.isForPoints) price.cost = added.deposit;
  return price;
}

void moveOn(Market& market, const Price& trade) {
  market.state = trade.after;
  market.backing = trade.backing;
  ++market.version;
}

}  // namespace lavex
