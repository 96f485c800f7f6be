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
               .shortfall = price.shortfall,
               .charge = price.charge,
               .shares = price.shares,
               .shareCost = price.shareCost,
               .isOnlyShares = price.isOnlyShares};
  if (move != nullptr) {
    trade.move = static_cast<std::uint8_t>(move->index());
    trade.indicator = indicatorOf(*move);
  }
  if (const Holding* holding = desk.books.holdings.find({market.id, desk.actor})) {
    trade.paidInBefore = holding->legsPaidIn;
    trade.previous = holding->lastTrade;
    if (!trade.isOnlyShares) trade.legGap = holding->legGap;
    if (move != nullptr && trade.isOnlyShares) {
      trade.completeSets = completeSets(holding->shares, trade.shares.front());
    }
  }
  return {.account = desk.actor,
          .version = market.version + 1,
          .amount = trade.completeSets - price.cost,
          .fact = std::move(trade),
          .after = price.after};
}

Id carryOut(const Desk& desk, const PlaceBet& command, const Price& price) {
  desk.requireAccount();
  const Market& market = desk.market(command.market);
  Event event = tradeEvent(desk, market, &command.move, price);
  requireCover(desk, market, -event.amount, "the stake");
  upgradeMarket(desk, market, price);
  desk.post(market, std::move(event));
  return market.id;
}

Id carryOut(const Desk& desk, const Sell& command, const Price& price) {
  desk.requireAccount();
  const Market& market = desk.market(command.market);
  requireCover(desk, market, price.cost, "the sale's further stake");
  if (price.changesMarket()) {
    upgradeMarket(desk, market, price);
    desk.post(market, tradeEvent(desk, market, nullptr, price));
  } else if (price.cost < Money()) {
    desk.post(
        market,
        {.account = desk.actor, .amount = -price.cost, .fact = PaidOut{PayoutReason::netting}});
  }
  return market.id;
}

}  // namespace lavex
