#include <algorithm>
#include <cmath>

#include "engine/analysis/scorer.h"
#include "engine/collateral/bounds/likelihoods.h"
#include "engine/collateral/bounds/local_search.h"
#include "engine/collateral/loss_terms.h"
#include "engine/collateral/netting/pairing.h"
#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"
#include "engine/position/position.h"

namespace lavex {
namespace {

// In tables' work, for all legs together.
constexpr double kScoredWorkMax = 3000;
constexpr double kClimbedWorkMax = 24;
constexpr double kEnumeratedOutcomesMax = 4096;
// Past this work for one table, it is quicker to integrate a few outcomes one by one.
constexpr double kTabulatedWorkMax = 100;

// Outcomes, with weights that sum to 1.
struct Trials {
  std::vector<Outcome> outcomes;
  std::vector<double> weights;
};

// Each question, and the latent, meets every stratum of its own distribution once.
Trials drawTrials(const analysis::Belief& belief, std::size_t count) {
  Trials trials{std::vector(count, Outcome(belief.mixture().indicators(), kLeftOut)),
                std::vector(count, 1.0 / static_cast<double>(count))};
  std::vector<double> quantiles(count);
  std::vector<std::size_t> nodes(count);
  for (std::size_t t = 0; t < count; ++t) {
    quantiles[t] = (static_cast<double>(t) + 0.5) / static_cast<double>(count);
    nodes[t] = belief.nodeAt(quantiles[t]);
  }
  analysis::UniformSampler sampler(1);
  for (const std::size_t i : belief.unresolved()) {
    for (std::size_t left = count; left > 0; --left) {
      const auto pick = static_cast<std::size_t>(sampler.next() * static_cast<double>(left));
      std::swap(quantiles[left - 1], quantiles[pick]);
      trials.outcomes[left - 1][i] = belief.categoryAt(i, nodes[left - 1], quantiles[left - 1]);
    }
  }
  return trials;
}

Trials listTrials(const analysis::Belief& belief, std::vector<Outcome> outcomes) {
  Trials trials{std::move(outcomes)};
  analysis::Scorer scorer(belief);
  for (const Outcome& outcome : trials.outcomes) {
    scorer.score(outcome);
    trials.weights.push_back(scorer.logJoint());
  }
  normalizeLogs(trials.weights);
  return trials;
}

// Draws miss the far tails, where the worst and best cases usually lie.
void addExtremes(const Mixture& mixture, const Roster& known, Trials& trials) {
  for (const double sign : {-1, 1}) {
    Outcome& outcome = trials.outcomes.emplace_back(mixture.indicators());
    trials.weights.push_back(0);
    for (std::size_t i = 0; i < outcome.size(); ++i) {
      const auto rise = [&](int c) {
        return sign * (mixture.row(i, c).back() - mixture.row(i, c).front());
      };
      for (int c = 1; c < mixture.categories(i); ++c) {
        if (rise(c) > rise(outcome[i])) outcome[i] = static_cast<Category>(c);
      }
      if (known[i].isDetermined()) outcome[i] = known[i].value;
    }
  }
}

// Gives each question that is settled at a price its answers in those proportions. One that awaits
// its price takes the market's.
void addPricedAnswers(const State& now, Trials& trials) {
  constexpr std::size_t kTrialsMax = 8192;
  analysis::UniformSampler sampler(1);
  for (std::size_t i = 0; i < now.size(); ++i) {
    const Indicator& indicator = now.roster()[i];
    if (!indicator.price) continue;
    const SettlementPrice price =
        indicator.price->empty() ? settlementPriceOf(now.prices(i)) : *indicator.price;
    const bool listsAll = trials.outcomes.size() * price.size() <= kTrialsMax;
    Trials next;
    for (std::size_t t = 0; t < trials.outcomes.size(); ++t) {
      double left = kPriceUnits * sampler.next();
      for (std::size_t c = 0; c < price.size(); ++c) {
        const bool isDrawn = left >= 0 && (left -= price[c]) < 0;
        if (listsAll ? price[c] == 0 : !isDrawn) continue;
        next.outcomes.emplace_back(trials.outcomes[t])[i] = static_cast<Category>(c);
        next.weights.push_back(trials.weights[t] * (listsAll ? price[c] / double{kPriceUnits} : 1));
      }
    }
    trials = std::move(next);
  }
}

Trials trialsFor(const State& now, double work, Fineness fineness) {
  constexpr double kDrawnWork = 60'000, kDrawsMin = 32, kDrawsMax = 1024;
  const analysis::Belief belief(now, {}, fineness);
  auto listed = analysis::fewOutcomes(belief);
  const double draws = std::clamp(kDrawnWork / work, kDrawsMin, kDrawsMax);
  Trials trials = listed && static_cast<double>(listed->size()) <= 16 * draws
                      ? listTrials(belief, std::move(*listed))
                      : drawTrials(belief, static_cast<std::size_t>(draws));
  for (Outcome& outcome : trials.outcomes) {
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (!analysis::isUnresolved(now.roster()[i])) outcome[i] = now.roster()[i].value;
    }
  }
  addPricedAnswers(now, trials);
  addExtremes(belief.mixture(), now.roster(), trials);
  return trials;
}

// Scoring makes two more copies of a table.
void requireScorable(const LossTerms& loss) {
  constexpr double kValuesMax = 16e6;
  double values = 0;
  for (const auto& [mixture, coefficient] : loss.terms()) {
    for (std::size_t i = 0; i < mixture->indicators(); ++i)
      values += static_cast<double>(mixture->nodes()) * mixture->categories(i);
  }
  if (values > kValuesMax)
    throw Refusal(Fault::invalid, "tooSharp", "this bet's tables are too large to score");
}

// One leg's tables at a time, so that memory does not grow with the position.
std::vector<double> lossesIn(std::span<const Outcome> outcomes, std::span<const Leg> legs,
                             const Roster& known) {
  std::vector<double> losses(outcomes.size());
  Outcome joined;
  for (const Leg& leg : legs) {
    const std::size_t size = leg.before->size();
    if (joined.size() != size * outcomes.size()) {
      joined.clear();
      for (const Outcome& outcome : outcomes) {
        joined.insert(joined.end(), outcome.begin(), outcome.begin() + size);
      }
    }
    const LossTerms loss({&leg, 1}, known);
    if (leg.before->family() == Family::factors) requireScorable(loss);
    for (const auto& [mixture, coefficient] : loss.terms()) {
      addScaled(losses, coefficient, logProbabilities(*mixture, joined));
    }
  }
  return losses;
}

std::vector<double> lossesOneByOne(std::span<const Outcome> outcomes, std::span<const Leg> legs) {
  std::vector<double> losses(outcomes.size());
  for (const auto& [before, after, liquidity] : legs) {
    for (std::size_t t = 0; t < outcomes.size(); ++t) {
      losses[t] -= legPayoff(liquidity, before->logProbability(outcomes[t]),
                             after->logProbability(outcomes[t]));
    }
  }
  return losses;
}

// The greatest sum of the terms that can be climbed to from the best trial and the two extremes.
double climbedMaximum(std::span<const LogTerm> terms, const Trials& trials, std::size_t bestTrial) {
  LocalSearch localSearch(terms);
  std::vector<double> found;
  for (const std::size_t t : {bestTrial, trials.outcomes.size() - 2, trials.outcomes.size() - 1}) {
    Outcome outcome = trials.outcomes[t];
    found.push_back(localSearch.maximize(outcome));
  }
  return maximum(found);
}

std::size_t scoredLegsMax(const TableSize& size) {
  return static_cast<std::size_t>(4 + kScoredWorkMax / size.work());
}

// Trials for this many legs, and how to score them.
struct Scoring {
  Scoring(const State& now, const TableSize& size, std::size_t legs, bool mayTabulate)
      // Tables that proved too large take at least this much work, whatever the estimate.
      : work(static_cast<double>(std::max<std::size_t>(legs, 1)) *
             std::max(size.work(), mayTabulate ? 0 : kScoredWorkMax)),
        tabulates(mayTabulate && size.work() <= kTabulatedWorkMax),
        trials(trialsFor(now, work, tabulates ? Fineness::allIndicators : Fineness::oneIndicator)) {
  }

  std::vector<double> lossesOf(std::span<const Leg> legs, const Roster& known) const {
    return tabulates ? lossesIn(trials.outcomes, legs, known)
                     : lossesOneByOne(trials.outcomes, legs);
  }

  double work;
  bool tabulates;
  Trials trials;
};

// Calls `work` with whether tables may be used: first yes, and no if they prove too large.
template <typename Work>
auto withTablesIfTheyFit(const Work& work) {
  try {
    return work(true);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return work(false);
  }
}

struct ScoredLegs {
  std::vector<Leg> legs;
  // Of the charges, and of the legs that count at their stakes.
  double certainLoss = 0;
};

// As many legs as the work limit allows, the largest first. The others count as paying nothing.
ScoredLegs scoredLegs(std::span<const Trade> trades, const TableSize& size) {
  std::vector<Part> runs = runsOf(trades);
  std::ranges::stable_sort(runs, std::greater(), &Part::stakes);
  ScoredLegs scored{conditioningsOf(trades), chargesOf(trades).credits()};
  for (std::size_t at = 0; at < runs.size(); ++at) {
    if (at < scoredLegsMax(size)) {
      scored.legs.push_back(runs[at].legs[0]);
    } else if (std::isfinite(runs[at].recordedLoss)) {
      scored.certainLoss -= runs[at].stakes - runs[at].recordedLoss;
    }
  }
  return scored;
}

// The shares whose questions are still unknown, and what they and the others are worth.
struct HeldShares {
  HeldShares(const ShareHoldings& holdings, const State& now) {
    for (const ShareHolding& holding : holdings) {
      const Indicator& indicator = now.roster()[holding.shares.indicator];
      if (paysShares(indicator)) {
        due += sharePayout(holding.shares, indicator).credits();
      } else if (!indicator.isDetermined()) {
        open.push_back(holding);
        mean += meanPayout(holding.shares, now);
      }
    }
  }

  ShareHoldings open;
  double due = 0;
  double mean = 0;
};

Prospects prospectsOf(const Position& position, const State& now, bool mayTabulate) {
  const Roster& known = now.roster();
  const TableSize size(now, known);
  const auto [legs, certainLoss] = scoredLegs(position.trades, size);
  const HeldShares shares(position.shares, now);
  const double certain =
      (position.paidIn - position.earlierLoss).credits() - certainLoss + shares.due;
  // No payout is negative, though one that leaves out legs, or rounds, could seem so.
  const auto paidOut = [&](double payoff) { return std::max(certain + payoff, 0.0); };
  if (legs.empty()) {
    double most = 0;
    for (const ShareHolding& holding : shares.open) most += holding.shares.most().credits();
    return {paidOut(shares.mean), paidOut(0), paidOut(most)};
  }
  const Scoring scoring(now, size, legs.size(), mayTabulate);
  const Trials& trials = scoring.trials;
  std::vector<double> losses = scoring.lossesOf(legs, known);
  const double expected = shares.mean - dot(trials.weights, losses);
  for (std::size_t t = 0; t < losses.size(); ++t) {
    for (const auto& [held, cost] : shares.open)
      losses[t] -= held.count(trials.outcomes[t][held.indicator]);
  }
  const auto [least, most] = std::ranges::minmax_element(losses);
  double worstLoss = *most;
  double bestGain = -*least;
  const double outcomes = outcomesLeft(known);
  const bool isExact =
      outcomes <= kEnumeratedOutcomesMax && size.allowsEnumerating(outcomes, legs.size());
  if (mayTabulate && (isExact || scoring.work <= kClimbedWorkMax)) {
    LossTerms loss(legs, known);
    loss.add(shares.open, known);
    const auto greatest = [&](std::span<const LogTerm> terms, std::size_t bestTrial) {
      return isExact ? enumerateMaximum(terms) : climbedMaximum(terms, trials, bestTrial);
    };
    std::vector<LogTerm> gains(loss.terms().begin(), loss.terms().end());
    for (LogTerm& term : gains) term.coefficient = -term.coefficient;
    worstLoss = greatest(loss.terms(), most - losses.begin());
    bestGain = greatest(gains, least - losses.begin());
  }
  return {paidOut(expected), paidOut(-worstLoss), paidOut(bestGain)};
}

std::vector<UnsoldMove> unsoldMovesOf(const Position& position, const State& now,
                                      bool mayTabulate) {
  const std::vector<UnsoldBet> bets = unsoldBets(position.trades);
  if (bets.empty()) return {};
  const TableSize size(now, now.roster());
  const std::span<const UnsoldBet> newest =
      std::span(bets).last(std::min(bets.size(), scoredLegsMax(size)));
  const Scoring scoring(now, size, newest.size(), mayTabulate);
  std::vector<UnsoldMove> moves;
  for (const auto& [trade, share] : newest) {
    std::vector<Leg> legs = conditioningsOf({trade, 1});
    legs.push_back(trade->leg);
    const double loss = dot(scoring.trials.weights, scoring.lossesOf(legs, now.roster()));
    const double value = (trade->worstLoss - *trade->charge).credits() - loss;
    moves.push_back({static_cast<std::size_t>(trade - position.trades.data()), share,
                     Money::roundedUp(share * trade->worstLoss.credits() - 1e-9),
                     Money::roundedDown(share * std::max(value, 0.0))});
  }
  return moves;
}

}  // namespace

Prospects prospects(const Position& position, const State& now) {
  const Position bare = onModels(position);
  return withTablesIfTheyFit([&](bool mayTabulate) { return prospectsOf(bare, now, mayTabulate); });
}

std::vector<UnsoldMove> unsoldMoves(const Position& position, const State& now) {
  const Position bare = onModels(position);
  return withTablesIfTheyFit(
      [&](bool mayTabulate) { return unsoldMovesOf(bare, now, mayTabulate); });
}

}  // namespace lavex
