#pragma once

#include "tools/modelling/bot/opinion.h"

namespace lavex::bot {

// The weighted average of two beliefs about a market, with the weight `share` on the second.
//
// At given prices, two Kelly bettors who split a bankroll hold together what one would who believed
// this average. Betting it once keeps them from staking against each other.
Opinion blend(const Opinion& first, const Opinion& second, double share, const StatePtr& market);

}  // namespace lavex::bot
