#include "engine/exchange/rules.h"

#include <variant>

namespace lavex {

Id execute(const CommandContext& context, const Command& command, const Price& price) {
  ensure(isCurrent(context, command, price), "a command is carried out at its current price");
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
