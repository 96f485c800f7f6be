#include "engine/exchange/rules.h"

#include <variant>

namespace lavex {

Id carryOut(const Desk& desk, const Command& command, const Price& price) {
  ensure(isCurrent(desk, command, price), "a command is carried out at its current price");
  return std::visit(
      [&]<typename Kind>(const Kind& kind) {
        using Priced = Id (*)(const Desk&, const Kind&, const Price&);
        if constexpr (requires { static_cast<Priced>(carryOut); }) {
          return carryOut(desk, kind, price);
        } else {
          return carryOut(desk, kind);
        }
      },
      command);
}

bool isCurrent(const Desk& desk, const Command& command, const Price& price) {
  const Id market = pricedMarket(command);
  if (market == 0) return true;
  if (desk.market(market).version != price.version) return false;
  if (!price.holding) return true;
  const Holding& holding = desk.books.holdings.at({market, desk.actor});
  return *price.holding == Price::HoldingMark{holding.legsPaidIn, holding.lastTrade};
}

Id pricedMarket(const Command& command) {
  if (const auto* bet = std::get_if<PlaceBet>(&command)) return bet->market;
  if (const auto* sale = std::get_if<Sell>(&command)) return sale->market;
  if (const auto* addition = std::get_if<AddIndicator>(&command)) return addition->market;
  if (const auto* raise = std::get_if<AddLiquidity>(&command)) return raise->market;
  return 0;
}

}  // namespace lavex
