#include "engine/exchange/rules.h"

#include <variant>

#include "engine/exchange/text_quota.h"

namespace lavex {

Id execute(const CommandContext& given, const Command& command, const Price& price) {
  ensure(isCurrent(given, command, price), "a command is carried out at its current price");
  // A copy, so that a refused command's text is not charged to a later event.
  const CommandContext context = given;
  if (context.actor != kOperator) context.textBytes = textBytesOf(context, command);
  if (context.textBytes > 0) requireTextQuota(context, command);
  return std::visit(
      [&]<typename Kind>(const Kind& kind) {
        using Priced = Id (*)(const CommandContext&, const Kind&, const Price&);
        if constexpr (requires { static_cast<Priced>(execute); }) {
          return execute(context, kind, price);
        } else {
          return execute(context, kind);
        }
      },
      command);
}

bool isCurrent(const CommandContext& context, const Command& command, const Price& price) {
  const Id market = pricedMarket(command);
  if (market == 0) return true;
  if (context.market(market).version != price.version) return false;
  if (!price.holding) return true;
  const Holding& holding = context.books.holdings.at({market, context.actor});
  return *price.holding == Price::HoldingState{holding.legsPaidIn, holding.lastTrade};
}

Id pricedMarket(const Command& command) {
  if (const auto* bet = std::get_if<PlaceBet>(&command)) return bet->market;
  if (const auto* sale = std::get_if<Sell>(&command)) return sale->market;
  if (const auto* addition = std::get_if<AddIndicator>(&command)) return addition->market;
  if (const auto* raise = std::get_if<AddLiquidity>(&command)) return raise->market;
  return 0;
}

}  // namespace lavex
