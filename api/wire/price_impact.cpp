#include "api/wire/price_impact.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/position/price_impact.h"

namespace lavex::api {

void writePriceImpact(json::Writer& out, double liquidity) {
  const PriceImpact impact = priceImpactAt(liquidity);
  out.field("amount", impact.amount);
  out.field("from", impact.from);
  out.field("to", impact.to);
  out.field("tooFar", impact.isTooFar());
}

void writeLiquidityAdvice(json::Writer& out, double liquidity, Money deposit) {
  if (!priceImpactAt(liquidity).isTooFar()) return;
  // A deposit is proportional to its liquidity.
  const double needed = std::ceil(deposit.credits() / liquidity * kLiquiditySuggested);
  out.field("suggestedLiquidity", kLiquiditySuggested);
  out.field("suggestedDeposit", needed);
  std::string advice =
      fmt::format("For steadier prices, raise the liquidity to {}.", kLiquiditySuggested);
  if (needed > 0) {
    advice += fmt::format(
        " That takes a deposit of {:.0f} credits, or less with fewer questions. Outside a "
        "tournament, "
        "anyone can add liquidity later, and you can ask the house to.",
        needed);
  }
  out.field("advice", advice);
}

void writeDepositQuote(json::Writer& out, const Price& price) {
  out.field("depositDue", price.cost);
  // A new question changes the state, and leaves the liquidity.
  if (price.after != price.before) return;
  out.key("priceImpactAfter").object([&] { writePriceImpact(out, price.liquidity); });
}

}  // namespace lavex::api
