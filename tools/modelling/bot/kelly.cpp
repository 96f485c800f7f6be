#include "tools/modelling/bot/kelly.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "engine/collateral/leg_loss.h"
#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"
#include "engine/position/position.h"
#include "engine/position/purchase.h"
#include "tools/modelling/bot/candidates.h"
#include "tools/modelling/bot/peak.h"

namespace lavex::bot {
namespace {

// A bet expected to add less than a tenth of a thousandth of a credit is not worth its rounding.
constexpr double kGainMin = 1e-4;
// How far a move's growth is taken to be able to pass its rough estimate.
constexpr double kPromiseMargin = 1.03;
// In a larger market each stake is slow to bound, so the search stops halving the questions that it
// moves once that does worse.
constexpr std::size_t kThoroughQuestionsMax = 100;

// Shares can be sold alone and are paid at their own answer, so they win a near tie.
constexpr double kSharesPreference = 1.001;

double meritOf(const Move& move, double growth) {
  return buysShares(move) ? kSharesPreference * growth : growth;
}

// What is paid in for the legs, and for the shares that have not been paid out.
Money costOf(const Situation& situation) {
  Money cost = situation.position.paidIn;
  for (const ShareHolding& holding : situation.position.shares) cost += holding.cost;
  return cost;
}

// Judges bets by the bankroll that they leave in each outcome.
class Judge {
 public:
  Judge(const Situation& situation, double bankroll, const OutcomeSample& sample)
      : situation_(situation),
        sample_(sample),
        logsNow_(sample.logProbabilities(*situation.market)) {
    const Position position = onModels(situation.position);
    std::vector<Leg> legs = conditioningsOf(position.trades);
    for (const Trade& trade : position.trades) legs.push_back(trade.leg);
    wealth_.assign(logsNow_.size(), (position.paidIn - chargesOf(position.trades)).credits());
    for (const Leg& leg : legs) {
      addScaled(wealth_, leg.liquidity, sample.logProbabilities(*leg.after));
      addScaled(wealth_, -leg.liquidity, sample.logProbabilities(*leg.before));
    }
    // All the legs never pay less than nothing, though the newest alone might.
    const double unstaked = bankroll - costOf(situation).credits();
    for (double& wealth : wealth_) wealth = unstaked + std::max(wealth, 0.0);
    for (const ShareHolding& holding : position.shares) {
      addScaled(wealth_, 1, sample.payouts(holding.shares));
    }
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
  // A part of a move, without its stake.
  struct Part {
    StatePtr after;
    std::optional<Shares> shares;
  };

  Part partOf(const Move& move, double reach) const {
    const State& market = *situation_.market;
    if (!buysShares(move)) return {market.plan(move, reach).after};
    const Shares shares = Purchase(market, situation_.maker, move).shares(reach);
    return {market.apply(stepTrading({&shares, 1}, situation_.maker.liquidity)), shares};
  }

  Money stakeAt(const Move& move, double reach) const {
    const auto [after, shares] = partOf(move, reach);
    const Money charge = chargeFor(situation_.maker, *situation_.market, *after).amount;
    if (shares) return charge;
    const Leg leg{situation_.market, after, situation_.maker.liquidity};
    return worstLossOf(leg, situation_.market->roster()) + charge;
  }

  double growthAt(const Move& move, double reach) const {
    return growthOf(payoffsOf(partOf(move, reach)));
  }

  // Over a short stretch a stake is nearly in proportion to the reach.
  double roughReachOf(const Move& move, Money allowance) const {
    constexpr int kRoundsMax = 6;
    constexpr double kShortStretch = 1.3;
    if (buysShares(move)) {
      return Purchase(*situation_.market, situation_.maker, move).partFor(allowance);
    }
    const auto* revised = std::get_if<StateMove>(&move);
    const double questions =
        revised != nullptr ? static_cast<double>(revised->indicators.size()) : 1;
    double reach = std::min(1.0, allowance.credits() / (situation_.maker.liquidity * questions));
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
    Quote quote = quoteBet(situation_.market, situation_.maker, move, budget);
    const std::vector<double> payoffs = payoffsOf({quote.after, quote.shares});
    return {move, budget, std::move(quote), growthOf(payoffs), dot(sample_.weights(), payoffs)};
  }

  // L * (log Q' - log Q) - K. The charge K is not rounded, which would mislead the search.
  std::vector<double> payoffsOf(const Part& part) const {
    const State& market = *situation_.market;
    const double liquidity = situation_.maker.liquidity;
    const double charge = liquidity * (part.after->logZ() - market.logZ()) +
                          std::max(chargeFor(situation_.maker, market, *part.after).excess, 0.0);
    std::vector<double> payoffs =
        part.shares ? sample_.payouts(*part.shares) : sample_.logProbabilities(*part.after);
    for (std::size_t j = 0; j < payoffs.size(); ++j) {
      if (!part.shares) payoffs[j] = legPayoff(liquidity, logsNow_[j], payoffs[j]);
      payoffs[j] -= charge;
    }
    return payoffs;
  }

  double growthOf(std::vector<double> payoffs) const {
    // Only a bound that is not quite monotonic in the reach could leave nothing.
    for (std::size_t j = 0; j < payoffs.size(); ++j) {
      payoffs[j] = std::max(1 + payoffs[j] / wealth_[j], 1e-300);
    }
    takeLogs(payoffs);
    return dot(sample_.weights(), payoffs);
  }

  const Situation& situation_;
  const OutcomeSample& sample_;
  std::vector<double> logsNow_;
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

double bankrollOf(const Situation& situation, const Sizing& sizing) {
  return sizing.kelly * (situation.balance + costOf(situation)).credits();
}

Money allowanceOf(const Situation& situation, const Sizing& sizing) {
  const Money unstaked = Money::roundedDown(bankrollOf(situation, sizing)) - costOf(situation);
  return std::max(Money(), std::min({unstaked - Money::fromMicros(1), situation.balance,
                                     sizing.budget.value_or(situation.balance)}));
}

std::optional<Decision> decide(const Situation& situation, const Opinion& opinion,
                               const Sizing& sizing) {
  const State& market = *situation.market;
  const StateMove whole = opinion.moveIn(situation.market);
  const StatePtr believed = opinion.stateIn(situation.market);
  const Money allowance = allowanceOf(situation, sizing);
  if (allowance == Money()) return std::nullopt;

  const double bankroll = bankrollOf(situation, sizing);
  const OutcomeSample sample(*believed);
  const Judge judge(situation, bankroll, sample);
  std::multimap<double, Move, std::greater<>> byPromise;
  const auto consider = [&](const Move& move) {
    const auto promise = unlessRefused([&] { return judge.promiseOf(move, allowance); });
    if (promise) byPromise.emplace(meritOf(move, *promise), move);
    return promise.value_or(0);
  };
  const Candidates candidates = candidateMoves(market, whole, *believed, sample);
  double highest = 0;
  for (const Move& move : candidates.narrowing) {
    const double promise = consider(move);
    if (market.roster().size() > kThoroughQuestionsMax && kPromiseMargin * promise < highest) break;
    highest = std::max(highest, promise);
  }
  for (const Move& move : candidates.others) consider(move);
  std::optional<Decision> best;
  for (const auto& candidate : byPromise) {
    const double bar = best ? meritOf(best->move, best->growth) : kGainMin / bankroll;
    if (kPromiseMargin * candidate.first <= bar) break;
    auto decision = unlessRefused([&] { return judge.bestAlong(candidate.second, allowance); });
    if (decision && meritOf(decision->move, decision->growth) > bar) best = std::move(decision);
  }
  return best;
}

}  // namespace lavex::bot
