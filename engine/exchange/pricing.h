#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "engine/exchange/commands.h"
#include "engine/position/deposit.h"
#include "engine/position/position.h"

// The slow half of a command: a pure function of a market at one version, which runs on any
// thread. A dry run is this alone, so it agrees with the real thing.
namespace lavex {

struct Price {
  // The market's version that it holds for, and its state then. Neither is set for a new market.
  Version version = 0;
  StatePtr before;
  StatePtr after;
  // The market's liquidity after the command.
  double liquidity = 0;
  // What the actor pays: a stake or a deposit, or minus a sale's cash.
  Money cost;

  // Bets and sales: see Traded.
  Step step;
  Money worstLoss;
  double reach = 1;
  Shortfall shortfall{};
  Money charge;
  std::vector<Shares> shares;
  Money shareCost;
  bool isOnlyShares = false;
  // The part of the charges that a provisional answer caused.
  Money surcharge;
  // What a sale leaves: the indicators of which shares are held, and the fraction of the unsold
  // moves, which is 0 if there were none.
  std::vector<std::int64_t> holdingsLeft;
  double movesLeft = 0;

  // Market::backing after the command, and what the house must first deposit for that.
  std::optional<Money> backing;
  std::optional<Funding> upgrade;

  // A price that rests on a holding holds only while that is as it was.
  struct HoldingState {
    Money legsPaidIn;
    Seq lastTrade = 0;
    bool operator==(const HoldingState&) const = default;
  };
  std::optional<HoldingState> holding;

  // Then `cost` is not paid, and only counts against the cap.
  bool isForPoints = false;

  Money paid() const { return isForPoints ? Money() : cost; }
  // Whether it makes a new version of the market. A sale that only nets does not.
  bool changesMarket() const { return reach > 0 || after != before; }
};

// Refuses unless an indicator is open.
void requireTrading(const Market& market);
// Whether an indicator is not yet final.
bool isUnsettled(const Market& market);
// Refuses unless so.
void requireUnsettled(const Market& market);

// With the backing that the market's next trade will find.
MarketMaker makerOf(const Market& market);
// What priceSale() prices, before any of its checks.
Sale saleOf(const Market& market, const Position& position, const Sell& command);

Price priceBet(const Market& market, const PlaceBet& bet);
// An order's bet, as far as its budget goes without a surcharge. Nothing if that is nowhere.
std::optional<Price> priceFill(const Market& market, const Move& move, Money budget);
// Of shares that an order buys from another order.
Price priceMatch(const Market& market, Shares shares, Money cost);
// A bet's price in a market for points, whose cap is on the worst case of the whole position.
Price nettedWith(const Holding& holding, Position position, Price price);
Price priceSale(const Market& market, const Holding& holding, const Position& position,
                const Sell& command);
// `answers` has those of each indicator's question, whether new or existing.
Price priceOpening(const CreateMarket& opening, std::span<const Answers> answers);
Price priceIndicator(const Market& market, const IndicatorTerms& terms);
Price priceLiquidity(const Market& market, const AddLiquidity& raise);

// Takes a copy of a market to where this trade would leave it, so that the next can be priced.
void moveOn(Market& market, const Price& trade);

}  // namespace lavex
