#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/core/money.h"
#include "engine/model/state.h"

// One account's holding in one market. One rule covers it all:
//
//   paidIn + payoff(x) >= 0 for every outcome x still possible, N/A included.
namespace lavex {

// The most trades that one sale or netting looks at.
inline constexpr std::size_t kTradesNettedMax = 2048;

// A bet or a sale.
struct Trade {
  Leg leg;
  Step step;
  // A proven bound on its loss by itself: a bet's stake, or Sale::worstLoss.
  Money worstLoss;
  // For a sale, Sale::sold. 0 for a bet.
  double sold = 0;
  // The position's `paidIn` just before it, if known. That bounds the loss of all earlier trades.
  std::optional<Money> paidInBefore;

  bool isSale() const { return sold > 0; }
};

struct Position {
  // Stakes paid, less cash taken out. Negative once profit has been paid.
  Money paidIn;
  // Oldest first. Older trades may be left out, which only loses tightness, but a sale can only
  // undo what is listed.
  std::vector<Trade> trades;
  // A proven bound on the loss of the trades left out: the sum of their `worstLoss`, or what
  // netting proved of them earlier.
  Money earlierLoss;
};

// Why a sale sold less than was asked. Where both apply, it is the limit.
enum class Shortfall : std::uint8_t { none, closedQuestion, limit };

struct Sale {
  // The one further bet. `after` is the state itself if nothing was sold.
  Step step;
  StatePtr after;
  Money worstLoss;
  // The fraction of the unsold moves that it undid, but for their parts on closed questions.
  // 0 if there was nothing that it could undo.
  double sold = 0;
  Shortfall shortfall = Shortfall::none;
  // What the position can release. Negative if the sale would need more collateral.
  Money cash;
};

// Undoes `fraction` of the unsold moves at the state `now`, then nets. 0 only nets. With
// `enough`, a quick bound stands if it frees that much. The rest is freed by a later netting.
Sale quoteSale(const Position& position, const StatePtr& now, double liquidity, double fraction,
               std::optional<Money> enough = std::nullopt);

// The same in two steps: all but `worstLoss` and `cash`, and then those, which take most of the
// time.
Sale planSale(const Position& position, const StatePtr& now, double liquidity, double fraction);
Sale netSale(const Sale& plan, const Position& position, const StatePtr& now, double liquidity,
             std::optional<Money> enough);

// What is proven to be above the line, given the final indicators of `now`. Never negative.
Money freeCash(const Position& position, const State& now);

// A leg's payoff in credits, from the log scores of its two states.
double legPayoff(double liquidity, double logScoreBefore, double logScoreAfter);

// What is due at settlement, from the summed payoff of all the position's legs. Never negative.
Money payout(Money paidIn, double payoff);

// By how much that payoff breaks the rule, beyond rounding. 0 unless a bound was wrong.
Money uncoveredLoss(Money paidIn, double payoff);

// The summed payoff of these trades.
double payoff(std::span<const Trade> trades, std::span<const Category> outcome);

// What a position may yet pay out: paidIn + payoff.
struct Prospects {
  // Under the market's present belief. Sampled, with a fixed seed, where outcomes are many.
  double expected = 0;
  // Over the outcomes in which no more questions end N/A: the worst and best found.
  double worst = 0;
  double best = 0;
};

Prospects prospects(const Position& position, const State& now);

}  // namespace lavex
