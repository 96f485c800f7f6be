#include "tools/bot/kelly.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"
#include "engine/position/leg_loss.h"
#include "tools/bot/candidates.h"
#include "tools/bot/peak.h"

namespace lavex::bot {
namespace {

// A bet expected to add less than a tenth of a thousandth of a credit is not worth its rounding.
constexpr double kGainMin = 1e-4;
// How far a move's growth is taken to be able to pass its rough estimate.
constexpr double kPromiseMargin = 1.03;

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

  // About the growth that bestAlong() gives, from two or three stakes instead of its ten or so.
  double promiseOf(const Move& move, Money allowance) const {
    const double furthest = roughReachOf(move, allowance);
    return peakAlong(move, furthest, growthAt(move, furthest)).second;
  }

  // The move made as far as is best, within `allowance`.
  Decision bestAlong(const Move& move, Money allowance) const {
    Decision decision = decisionFor(move, allowance);
    const double reach = peakAlong(move, decision.quote.reach, decision.growth).first;
    if (reach == decision.quote.reach) return decision;
    // The exchange takes a budget, not a reach.
    return decisionFor(move, std::min(stakeAt(move, reach), allowance));
  }

 private:
  StatePtr stateAt(const Move& move, double reach) const {
    return situation_.market->plan(move, reach).after;
  }

  Money stakeAt(const Move& move, double reach) const {
    const Leg leg{situation_.market, stateAt(move, reach), situation_.liquidity};
    return worstLossOf(leg, situation_.market->roster());
  }

  double growthAt(const Move& move, double reach) const {
    return growthOf(payoffsOf(*stateAt(move, reach)));
  }

  // Over a short stretch a stake is nearly in proportion to the reach.
  double roughReachOf(const Move& move, Money allowance) const {
    constexpr int kRoundsMax = 6;
    constexpr double kShortStretch = 1.3;
    const auto* revised = std::get_if<StateMove>(&move);
    const double questions =
        revised != nullptr ? static_cast<double>(revised->indicators.size()) : 1;
    double reach = std::min(1.0, allowance.credits() / (situation_.liquidity * questions));
    for (int round = 0; round < kRoundsMax; ++round) {
      const double scaled = reach * allowance.credits() / stakeAt(move, reach).credits();
      const double tried = std::exchange(reach, std::min(1.0, scaled));
      if (std::max(tried / reach, reach / tried) < kShortStretch) break;
    }
    return reach;
  }

  // The best reach up to `furthest`, whose own growth is given, and the growth there.
  std::pair<double, double> peakAlong(const Move& move, double furthest, double growth) const {
    constexpr int kBits = 14;
    if (growthAt(move, 0.999 * furthest) <= growth) return {furthest, growth};
    const double part = peakOf([&](double x) { return growthAt(move, x * furthest); }, 0, 1, kBits);
    return {part * furthest, growthAt(move, part * furthest)};
  }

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

// A part of the belief can break a limit that the whole keeps, or be too small to stake.
template <class Work>
auto unlessRefused(const Work& work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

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
  const StatePtr believed = market.plan(whole, 1).after;
  const Money allowance = allowanceOf(situation, appetite);
  if (allowance == Money()) return std::nullopt;

  const double bankroll = bankrollOf(situation, appetite);
  const Worlds worlds(*believed);
  const Judge judge(situation, bankroll, worlds);
  std::multimap<double, Move, std::greater<>> byPromise;
  for (const Move& move : candidateMoves(market, whole, *believed, worlds)) {
    const auto promise = unlessRefused([&] { return judge.promiseOf(move, allowance); });
    if (promise) byPromise.emplace(*promise, move);
  }
  std::optional<Decision> best;
  for (const auto& candidate : byPromise) {
    const double bar = best ? best->growth : kGainMin / bankroll;
    if (kPromiseMargin * candidate.first <= bar) break;
    auto decision = unlessRefused([&] { return judge.bestAlong(candidate.second, allowance); });
    if (decision && decision->growth > bar) best = std::move(decision);
  }
  return best;
}

}  // namespace lavex::bot
