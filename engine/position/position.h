#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/collateral/netting/trade.h"
#include "engine/position/quote.h"
#include "engine/position/settlement.h"

// What one account holds in one market: shares, which are paid for outright, and the legs of its
// parameter moves. One rule covers the legs:
//
//   paidIn + payoff(x) - charges >= 0 for every outcome x still possible.
namespace lavex {

struct Sale;

struct Position {
  // For the legs: stakes paid, less cash taken out. Negative once profit has been paid.
  Money paidIn;
  // Oldest first. Older trades may be left out, which only loses tightness, but a sale can only
  // undo what is listed.
  std::vector<Trade> trades;
  // A proven bound on the loss of the trades left out: the sum of their `worstLoss`, or what
  // netting proved of them earlier.
  Money earlierLoss;
  ShareHoldings shares;

  // Books a trade that was quoted from `before`. The first returns the complete sets that it makes,
  // which are paid out at once.
  Money add(const StatePtr& before, double liquidity, const Quote& bet);
  void add(const StatePtr& before, double liquidity, const Sale& sale);
};

// The position as netting takes it: each leg is between its states' bare models, and every charge
// is filled in.
Position onModels(Position position);

struct SaleTerms {
  SaleTerms(double fraction = 1) : fraction(fraction) {}

  // 0 only nets.
  double fraction;
  // Sells only the shares of this question.
  std::optional<std::size_t> indicator;
  // Sells only the legs.
  bool keepsShares = false;
  // If set, the legs are sold only as far as they need no further cash. If it is negative, they may
  // take the whole sale's cash down to it.
  std::optional<Money> minCash;
};

struct Sale {
  // The one further trade. `after` is the state itself if nothing was sold.
  Step step;
  StatePtr after;
  // These three are of its leg. `sold` is the fraction of the unsold moves that it undid, but for
  // their parts on closed questions.
  Money worstLoss;
  double sold = 0;
  Money charge;
  // Where several apply, it is the last in Shortfall.
  Shortfall shortfall = Shortfall::none;
  // All that it pays out. Negative if the legs need more collateral.
  Money cash;
  // What it sells, as negative numbers, and the part of `cash` that they bring.
  std::vector<Shares> shares;
  Money shareCash;
};

// Sells a fraction of the shares of open questions, undoes that fraction of the unsold moves, and
// nets what is left.
Sale quoteSale(const Position& position, const StatePtr& now, const MarketMaker& maker,
               const SaleTerms& terms);

// What selling these shares would bring. Those of a closed question count at their prices.
Money valueOf(const Shares& shares, const State& now, const MarketMaker& maker);

// What is proven to be above the legs' line, given the final indicators of `now`. Never negative.
Money freeCash(const Position& position, const State& now);

// A trade's payoff in credits, from the log scores of its two states.
double legPayoff(double liquidity, double logScoreBefore, double logScoreAfter);
// What is due at settlement, from the summed payoff of all the position's legs. Never negative.
Money payout(Money paidIn, double payoff);
// By how much that payoff breaks the rule, beyond rounding. 0 unless a bound was wrong.
Money uncoveredLoss(Money paidIn, double payoff);
// The summed payoff of these trades, less their charges.
double payoff(std::span<const Trade> trades, const Settlement& settlement);
double payoff(std::span<const Trade> trades, std::span<const Category> outcome);

// What a position may yet pay out, shares included.
struct Prospects {
  // Under the market's present belief. Sampled, with a fixed seed, where outcomes are many.
  double expected = 0;
  // The worst and best found.
  double worst = 0;
  double best = 0;
};

Prospects prospects(const Position& position, const State& now);

// A parameter move that has not been sold in full.
struct UnsoldMove {
  // Its place in Position::trades.
  std::size_t trade = 0;
  // What sales have left of it, and that part of its stake.
  double share = 1;
  Money cost;
  // That part of its stake plus its payoff, on average under the market's present belief.
  Money value;
};

// The newest of them, oldest first, as many as one netting's work allows.
std::vector<UnsoldMove> unsoldMoves(const Position& position, const State& now);

}  // namespace lavex
