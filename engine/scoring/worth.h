#pragma once

#include "engine/exchange/records/markets.h"
#include "engine/position/position.h"

namespace lavex::scoring {

// A holding's profit so far: what selling the whole position would bring, less what was paid in.
// A sale takes back the holder's own push on the prices, so no trade of theirs can inflate this.
// Closed questions count as if they could be sold. Once settled, the position is empty.
Money profitNow(const Market& market, const Holding& holding, const Position& position);

// That `profit` per unit of liquidity, without the trades that were matched with another order.
// Once the market is settled, it is how much the account's trades raised the market's log score.
double logScoreGain(const Market& market, const Holding& holding, const Position& position,
                    const ShareHoldings& matched, Money profit);

}  // namespace lavex::scoring
