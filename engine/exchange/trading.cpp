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

Event tradeEvent(const CommandContext& context, const Market& market, const Move* move,
                 const Price& price) {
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
  if (const Holding* holding = context.books.holdings.find({market.id, context.actor})) {
    trade.paidInBefore = holding->legsPaidIn;
    trade.previous = holding->lastTrade;
    if (!trade.isOnlyShares) trade.legGap = holding->legGap;
    if (move != nullptr && trade.isOnlyShares) {
      trade.completeSets = completeSets(holding->shares, trade.shares.front());
    }
  }
  return {.account = context.actor,
          .version = market.version + 1,
          .amount = trade.completeSets - price.cost,
          .fact = std::move(trade),
          .after = price.after};
}

Id execute(const CommandContext& context, const PlaceBet& command, const Price& price) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  Event event = tradeEvent(context, market, &command.move, price);
  requireCover(context, market, -event.amount, "the stake");
  upgradeMarket(context, market, price);
  context.post(market, std::move(event));
  return market.id;
}

Id execute(const CommandContext& context, const Sell& command, const Price& price) {
  context.requireAccount();
  const Market& market = context.market(command.market);
  requireCover(context, market, price.cost, "the sale's further stake");
  if (price.changesMarket()) {
    upgradeMarket(context, market, price);
    context.post(market, tradeEvent(context, market, nullptr, price));
  } else if (price.cost < Money()) {
    context.post(
        market,
        {.account = context.actor, .amount = -price.cost, .fact = PaidOut{PayoutReason::netting}});
  }
  return market.id;
}

}  // namespace lavex
