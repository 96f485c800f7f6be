#include <algorithm>

#include "engine/analysis/scorer.h"
#include "engine/bounds/climber.h"
#include "engine/bounds/likelihoods.h"
#include "engine/core/refusal.h"
#include "engine/numeric/vector.h"
#include "engine/position/loss_terms.h"
#include "engine/position/pairing.h"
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
  analysis::Dice dice(1);
  for (const std::size_t i : belief.unresolved()) {
    for (std::size_t left = count; left > 0; --left) {
      const auto pick = static_cast<std::size_t>(dice.roll() * static_cast<double>(left));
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
void addExtremes(const Mixture& mixture, Trials& trials) {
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
    }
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
  addExtremes(belief.mixture(), trials);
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
      losses[t] -=
          legPayoff(liquidity, before->logScore(outcomes[t]), after->logScore(outcomes[t]));
    }
  }
  return losses;
}

// The greatest sum of the terms that can be climbed to from the best trial and the two extremes.
double climbedMaximum(std::span<const LogTerm> terms, const Trials& trials, std::size_t bestTrial) {
  Climber climber(terms, false);
  std::vector<double> found;
  for (const std::size_t t : {bestTrial, trials.outcomes.size() - 2, trials.outcomes.size() - 1}) {
    Outcome outcome = trials.outcomes[t];
    found.push_back(climber.climb(outcome));
  }
  return maximum(found);
}

// As many legs as the work limit allows, the largest first.
std::vector<Leg> scoredLegs(std::span<const Trade> trades, const TableSize& size) {
  std::vector<Part> runs = runsOf(trades);
  std::ranges::stable_sort(runs, std::greater(), &Part::recordedLoss);
  std::vector<Leg> legs(
      std::min(runs.size(), static_cast<std::size_t>(4 + kScoredWorkMax / size.work())));
  for (std::size_t at = 0; at < legs.size(); ++at) legs[at] = runs[at].legs[0];
  return legs;
}

Prospects prospectsOf(const Position& position, const State& now, bool mayTabulate) {
  const Roster& known = now.roster();
  const double paidIn = (position.paidIn - position.earlierLoss).credits();
  const TableSize size(now, known);
  const std::vector<Leg> legs = scoredLegs(position.trades, size);
  if (legs.empty()) return {paidIn, paidIn, paidIn};
  // Tables that proved too large take at least this much work, whatever the estimate.
  const double work =
      static_cast<double>(legs.size()) * std::max(size.work(), mayTabulate ? 0 : kScoredWorkMax);
  const bool tabulates = mayTabulate && size.work() <= kTabulatedWorkMax;
  const Trials trials =
      trialsFor(now, work, tabulates ? Fineness::allIndicators : Fineness::oneIndicator);
  const std::vector<double> losses =
      tabulates ? lossesIn(trials.outcomes, legs, known) : lossesOneByOne(trials.outcomes, legs);
  const auto [least, most] = std::ranges::minmax_element(losses);
  double worstLoss = *most;
  double bestGain = -*least;
  const double outcomes = outcomesLeft(known, false);
  const bool isExact =
      outcomes <= kEnumeratedOutcomesMax && size.allowsEnumerating(outcomes, legs.size());
  if (mayTabulate && (isExact || work <= kClimbedWorkMax)) {
    const LossTerms loss(legs, known);
    const auto greatest = [&](std::span<const LogTerm> terms, std::size_t bestTrial) {
      return isExact ? enumerateMaximum(terms, false) : climbedMaximum(terms, trials, bestTrial);
    };
    std::vector<LogTerm> gains(loss.terms().begin(), loss.terms().end());
    for (LogTerm& term : gains) term.coefficient = -term.coefficient;
    worstLoss = greatest(loss.terms(), most - losses.begin());
    bestGain = greatest(gains, least - losses.begin());
  }
  // No payout is negative, though one that leaves out legs, or rounds, could seem so.
  const auto paidOut = [&](double payoff) { return std::max(paidIn + payoff, 0.0); };
  return {paidOut(-dot(trials.weights, losses)), paidOut(-worstLoss), paidOut(bestGain)};
}

}  // namespace

Prospects prospects(const Position& position, const State& now) {
  try {
    return prospectsOf(position, now, true);
  } catch (const Refusal& refusal) {
    if (refusal.code() != "tooSharp") throw;
    return prospectsOf(position, now, false);
  }
}

}  // namespace lavex
