#pragma once

#include <vector>

#include "engine/exchange/events.h"
#include "storage/database.h"

namespace lavex {

// The price of each of the market's questions that ended N/A and still needs one: its mean over its
// last week of trading there. It reads the history in short transactions.
std::vector<IndicatorPrice> settlementPrices(Database& database, const Market& market);

}  // namespace lavex
