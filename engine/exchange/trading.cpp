#include <utility>

#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"

namespace lavex {
namespace {

std::optional<std::uint32_t> indicatorOf(const Move& move) {
  return std::visit(
      [](const auto& kind) -> std::optional<std::uint32_t> {
        if constexpr (requires { kind.indicator; }) {
          return static_cast<std::uint32_t>(kind.indicator);
        } else {
          return std::nullopt;
        }
      },
      move);
}

}  // namespace

Event tradeEvent(const Desk& desk, const Market& market, const Move* move, const Price& price) {
  Traded trade{.step = price.step,
               .liquidity = market.liquidity,
               .worstLoss = price.worstLoss,
               .reach = price.reach,
               .shortfall = price.shortfall};
  if (move != nullptr) {
    trade.move = static_cast<std::uint8_t>(move->index());
    trade.indicator = indicatorOf(*move);
  }
  if (const Holding* holding = desk.books.holdings.find({market.id, desk.actor})) {
    trade.paidInBefore = holding->paidIn;
    trade.previous = holding->lastTrade;
  }
  return {.account = desk.actor,
          .version = market.version + 1,
          .amount = -price.cost,
          .fact = std::move(trade),
          .after = price.after};
}

Id carryOut(const Desk& desk, const PlaceBet& command, const Price& price) {
  desk.requireAccount();
  const Market& market = desk.market(command.market);
  requireCover(desk, market, price.cost, "the stake");
  desk.post(market, tradeEvent(desk, market, &command.move, price));
  return market.id;
}

Id carryOut(const Desk& desk, const Sell& command, const Price& price) {
  desk.requireAccount();
  const Market& market = desk.market(command.market);
  requireCover(desk, market, price.cost, "the sale's further stake");
  if (price.changesMarket()) {
    desk.post(market, tradeEvent(desk, market, nullptr, price));
  } else if (price.cost < Money()) {
    desk.post(
        market,
        {.account = desk.actor, .amount = -price.cost, .fact = PaidOut{PayoutReason::netting}});
  }
  return market.id;
}

}  // namespace lavex
