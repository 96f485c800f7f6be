#pragma once

#include <cstdint>
#include <optional>

#include "engine/exchange/records/markets.h"
#include "engine/position/position.h"

namespace lavex::scoring {

// A holding's profit so far: what selling the whole position would bring, less what was paid in.
// A sale takes back the holder's own push on the prices, so no trade of theirs can inflate this.
// Closed questions count as if they could be sold. Once settled, the position is empty.
Money profitNow(const Market& market, const Holding& holding, const Position& position);

// What a portfolio shows of a running position.
struct Appraisal {
  // As in Prospects.
  Money expected;
  Money worst;
  Money best;
  // What selling all would bring, but for a real sale's margins.
  Money saleCash;
  bool isSellable = false;
  // The parameter moves that are not sold in full.
  std::int64_t moves = 0;
};

// `profit` is that of profitNow(). Nothing if the position is too large to score.
std::optional<Appraisal> appraise(const Market& market, const Holding& holding,
                                  const Position& position, Money profit);

// What selling these shares would bring by the scoring rule, from their question's prices alone.
// Those of a closed question count at their prices.
Money shareValue(const Shares& shares, const Market& market);

// A holding's `profit` per unit of liquidity, without the trades that were matched with another
// order. Once the market is settled, it is how much the account's trades raised the market's log
// score.
double logScoreGain(const Market& market, const Holding& holding, const Position& position,
                    const ShareHoldings& matched, Money profit);

}  // namespace lavex::scoring
