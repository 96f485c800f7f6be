#include "tools/bot/kelly.h"

#include <algorithm>
#include <cmath>

#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"
#include "engine/position/netting.h"
#include "tools/bot/candidates.h"
#include "tools/bot/peak.h"

namespace lavex::bot {
namespace {

// A bet expected to add less than a tenth of a thousandth of a credit is not worth its rounding.
constexpr double kGainMin = 1e-4;

// Judges bets by the bankroll that they leave in each world.
class Judge {
 public:
  Judge(const Situation& situation, double bankroll, const Worlds& worlds)
      : situation_(situation),
        worlds_(worlds),
        scoresNow_(worlds.logScores(*situation.market)),
        wealth_(scoresNow_.size(), bankroll) {
    for (const Trade& trade : situation.position.trades) {
      addScaled(wealth_, trade.leg.liquidity, worlds.logScores(*trade.leg.after));
      addScaled(wealth_, -trade.leg.liquidity, worlds.logScores(*trade.leg.before));
    }
    // The whole position cannot lose more, though its newest trades alone might.
    const double least = bankroll - situation.position.paidIn.credits();
    for (double& wealth : wealth_) wealth = std::max(wealth, least);
  }

  // The move made as far as is best, within `allowance`.
  Decision bestAlong(const Move& move, Money allowance) const {
    constexpr int kBits = 14;
    const State& market = *situation_.market;
    const auto growthAt = [&](double reach) {
      return growthOf(payoffsOf(*market.apply(market.plan(move, reach))));
    };
    Decision decision = decisionFor(move, allowance);
    const double furthest = decision.quote.reach;
    if (growthAt(0.999 * furthest) <= decision.growth) return decision;
    const double part = peakOf([&](double x) { return growthAt(x * furthest); }, 0, 1, kBits);
    // The exchange takes a budget, not a reach.
    const Leg best{situation_.market, market.apply(market.plan(move, part * furthest)),
                   situation_.liquidity};
    return decisionFor(move, std::min(worstLossOf(best, market.roster()), allowance));
  }

 private:
  Decision decisionFor(const Move& move, Money budget) const {
    Quote quote = quoteBet(situation_.market, situation_.liquidity, move, budget);
    const std::vector<double> payoffs = payoffsOf(*quote.after);
    return {move, budget, std::move(quote), growthOf(payoffs), dot(worlds_.weights(), payoffs)};
  }

  std::vector<double> payoffsOf(const State& after) const {
    std::vector<double> payoffs = worlds_.logScores(after);
    for (std::size_t j = 0; j < payoffs.size(); ++j) {
      payoffs[j] = legPayoff(situation_.liquidity, scoresNow_[j], payoffs[j]);
    }
    return payoffs;
  }

  double growthOf(std::vector<double> payoffs) const {
    // Only a bound that is not quite monotonic in the reach could leave nothing.
    for (std::size_t j = 0; j < payoffs.size(); ++j) {
      payoffs[j] = std::max(1 + payoffs[j] / wealth_[j], 1e-300);
    }
    takeLogs(payoffs);
    return dot(worlds_.weights(), payoffs);
  }

  const Situation& situation_;
  const Worlds& worlds_;
  std::vector<double> scoresNow_;
  std::vector<double> wealth_;
};

}  // namespace

double bankrollOf(const Situation& situation, const Appetite& appetite) {
  return appetite.kelly * (situation.balance + situation.position.paidIn).credits();
}

Money allowanceOf(const Situation& situation, const Appetite& appetite) {
  const Money unstaked =
      Money::roundedDown(bankrollOf(situation, appetite)) - situation.position.paidIn;
  return std::max(Money(), std::min({unstaked - Money::fromMicros(1), situation.balance,
                                     appetite.budget.value_or(situation.balance)}));
}

std::optional<Decision> decide(const Situation& situation, const Opinion& opinion,
                               const Appetite& appetite) {
  const State& market = *situation.market;
  const StateMove whole = opinion.moveIn(situation.market);
  const StatePtr believed = market.apply(market.plan(whole, 1));
  const Money allowance = allowanceOf(situation, appetite);
  if (allowance == Money()) return std::nullopt;

  const double bankroll = bankrollOf(situation, appetite);
  const Worlds worlds(*believed);
  const Judge judge(situation, bankroll, worlds);
  std::optional<Decision> best;
  for (const Move& move : candidateMoves(market, whole, *believed, worlds)) {
    try {
      Decision decision = judge.bestAlong(move, allowance);
      if (decision.growth > (best ? best->growth : kGainMin / bankroll)) best = std::move(decision);
    } catch (const Refusal&) {
      // A part of the belief can break a limit that the whole keeps, or be too small to stake.
      continue;
    }
  }
  return best;
}

}  // namespace lavex::bot
