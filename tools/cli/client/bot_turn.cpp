#include "tools/cli/client/bot_turn.h"

#include "api/calc/tokens.h"
#include "api/wire/requests.h"

namespace lavex::client {
namespace {

BotReport attemptTurn(const BotTurn& turn, Client& api, const ShownMarket& market,
                      const bot::Opinion& opinion) {
  const Reply held = api.get(market.path() + "/position/records");
  const api::Subject subject = api::readStateToken(held["state"]);
  const bot::Situation situation{
      subject.state,
      {held["liquidity"].number(), subject.backing},
      api::readRecordTokens(held["records"].elements(), &subject).position,
      held["balance"].credits()};

  bot::Sizing sizing = turn.sizing;
  const Money allowance = bot::allowanceOf(situation, sizing);
  sizing.budget = turn.pace < 1 ? Money::roundedDown(turn.pace * allowance.credits()) : allowance;
  BotReport report{bot::bankrollOf(situation, sizing), *sizing.budget,
                   bot::decide(situation, opinion, sizing)};
  if (!report.decision) return report;
  report.bet = api.post(market.path() + "/bets", [&](json::Writer& out) {
    out.key("move").object([&] { api::writeMove(out, report.decision->move, market.questions); });
    out.field("budget", report.decision->budget);
    out.field("expectedVersion", held["version"].integer());
    out.field("dryRun", turn.dryRun);
  });
  return report;
}

}  // namespace

api::Subject fetchSubject(Client& api, std::string_view market) {
  return api::readStateToken(api.get(marketPath(market) + "/position/records")["state"]);
}

BotReport BotTurn::play(Client& api, const ShownMarket& market, const bot::Opinion& opinion) const {
  constexpr int kTurnAttemptsMax = 5;
  for (int attempt = 1;; ++attempt) {
    try {
      return attemptTurn(*this, api, market, opinion);
    } catch (const Refusal& refusal) {
      if (refusal.code() != "versionConflict" || attempt == kTurnAttemptsMax) throw;
    }
  }
}

}  // namespace lavex::client
