#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "engine/exchange/commands.h"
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
  // A price that nets a position holds only while its `paidIn` is this.
  std::optional<Money> paidIn;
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

Price priceBet(const Market& market, const PlaceBet& bet);
// A bet's price in a market for points, whose cap is on the worst case of the whole position.
Price nettedWith(Position position, Price price);
Price priceSale(const Market& market, Position position, const Sell& sale);
// `answers` has those of each indicator's question, whether new or existing.
Price priceOpening(const CreateMarket& opening, std::span<const Answers> answers);
Price priceIndicator(const Market& market, const IndicatorTerms& terms);
Price priceLiquidity(const Market& market, const AddLiquidity& raise);

// A sale whose move is known, so that later bets can be priced while it is netted.
class PlannedSale {
 public:
  PlannedSale(const Market& market, Position position, const Sell& sale);

  // With no cost yet.
  const Price& price() const { return price_; }
  Price netted() const { return nettedFor(std::nullopt); }
  // A quick bound stands if its cash reaches `minCash`, and needs no more than the seller's
  // `balance`. A later netting frees the rest.
  Price nettedInHurry(Money balance) const { return nettedFor(std::max(minCash_, -balance)); }

 private:
  Price nettedFor(std::optional<Money> enough) const;

  Position position_;
  Money minCash_;
  Sale plan_;
  Price price_;
};

}  // namespace lavex
