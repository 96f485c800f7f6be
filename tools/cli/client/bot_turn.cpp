#include "tools/cli/client/bot_turn.h"

#include <nlohmann/json.hpp>

#include "api/calc/tokens.h"
#include "api/wire/moves.h"
#include "api/wire/terms.h"

namespace lavex::client {
namespace {

// A move that the engine made of the belief, in the API's form again.
nlohmann::json moveAsSent(const Move& move, const api::Subject& subject) {
  if (const auto* drag = std::get_if<LatentMove>(&move)) {
    return {{"kind", "latent"}, {"mean", drag->mean}, {"sd", drag->sd}};
  }
  if (const auto* shift = std::get_if<WeightsMove>(&move)) {
    return {{"kind", "weights"}, {"weights", shift->weights}};
  }
  json::Writer out;
  out.object([&] {
    if (const auto* news = std::get_if<NewsMove>(&move)) {
      out.field("kind", "news");
      out.field("questionId", subject.questionId(news->indicator));
      return api::writeForecast(out, {news->estimate});
    }
    const auto& state = std::get<StateMove>(move);
    out.field("kind", "state");
    out.key("indicators").objects(state.indicators, [&](const Revision& revision) {
      out.field("questionId", subject.questionId(revision.indicator));
      api::writeForecast(out, revision.forecast);
    });
    if (!state.weights.empty()) out.key("weights").array(state.weights);
  });
  return nlohmann::json::parse(out.take());
}

nlohmann::json attemptTurn(const BotTurn& turn, Client& api, const nlohmann::json& belief) {
  const std::string path = marketPath(turn.market);
  json::Document snapshot(api.get(path + "/position/records").dump());
  const json::Value held = snapshot.root();
  const api::Subject subject = api::readStateToken(held["state"]);
  const bot::Situation situation{
      subject.state,
      {held["liquidity"].number(), subject.backing},
      api::readRecordTokens(held["records"].elements(), &subject).position,
      held["balance"].credits()};
  const Move whole = json::decode(
      belief.dump(), [&](const json::Value& move) { return api::readMove(move, subject); });

  bot::Appetite appetite = turn.appetite;
  const Money allowance = bot::allowanceOf(situation, appetite);
  appetite.budget = turn.pace < 1 ? Money::roundedDown(turn.pace * allowance.credits()) : allowance;
  const auto decision =
      bot::decide(situation, {std::get<StateMove>(whole), turn.correlations}, appetite);
  nlohmann::json report = {{"bankroll", bot::bankrollOf(situation, appetite)},
                           {"allowance", appetite.budget->credits()},
                           {"dryRun", turn.dryRun},
                           {"bet", decision.has_value()},
                           {"stake", 0}};
  if (!decision) return report;
  report.update({{"move", moveAsSent(decision->move, subject)},
                 {"growth", decision->growth},
                 {"expectedProfit", decision->expectedProfit}});
  report.update(api.post(path + "/bets", {{"move", report["move"]},
                                          {"budget", decision->budget.credits()},
                                          {"expectedVersion", held["version"].integer()},
                                          {"dryRun", turn.dryRun}}));
  return report;
}

}  // namespace

nlohmann::json BotTurn::play(Client& api, const nlohmann::json& belief) const {
  constexpr int kTurnAttemptsMax = 5;
  for (int attempt = 1;; ++attempt) {
    try {
      return attemptTurn(*this, api, belief);
    } catch (const Refusal& refusal) {
      if (refusal.code() != "versionConflict" || attempt == kTurnAttemptsMax) throw;
    }
  }
}

}  // namespace lavex::client
