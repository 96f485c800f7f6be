#pragma once

#include "api/json/writer.h"
#include "engine/exchange/pricing.h"

namespace lavex::api {

// The fields of a PriceImpact at this liquidity.
void writePriceImpact(json::Writer& out, double liquidity);
// For a market that would open with this liquidity and deposit: what to do if a bet moves its
// prices too far. Otherwise nothing.
void writeLiquidityAdvice(json::Writer& out, double liquidity, Money deposit);
// What a dry run of added liquidity, or of an added question, says.
void writeDepositQuote(json::Writer& out, const Price& price);

}  // namespace lavex::api
