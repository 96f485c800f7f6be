#include "engine/position/netting.h"

#include <algorithm>
#include <array>

#include "engine/position/loss_terms.h"
#include "engine/position/margin.h"

namespace lavex {
namespace {

// Consecutive trades, whose states in between cancel.
struct Run {
  Leg leg;
  // The sum of the trades' own bounds.
  double worstLoss = 0;
};

std::vector<Run> runsOf(std::span<const Trade> trades) {
  std::vector<Run> runs;
  for (const Trade& trade : trades) {
    if (runs.empty() || runs.back().leg.liquidity != trade.leg.liquidity ||
        !isSameState(*runs.back().leg.after, *trade.leg.before)) {
      runs.push_back({trade.leg});
    }
    runs.back().leg.after = trade.leg.after;
    runs.back().worstLoss += trade.worstLoss.credits();
    if (isSameState(*runs.back().leg.before, *runs.back().leg.after)) runs.pop_back();
  }
  return runs;
}

double exactLoss(std::span<const Run> runs, const Roster& known) {
  std::vector<Leg> legs;
  double liquidity = 0;
  for (const Run& run : runs) liquidity += legs.emplace_back(run.leg).liquidity;
  const double loss = enumerateMaximum(LossTerms(legs, known).terms(), true);
  return loss + errorMargin(liquidity, known.size(), loss);
}

}  // namespace

bool isSameState(const State& first, const State& second) {
  return &first == &second || first.pack() == second.pack();
}

Money worstLossOf(const Leg& leg, const Roster& known) {
  const double loss = leg.before->lossBound(std::array{leg}, known);
  return std::max(Money::roundedUp(loss + errorMargin(leg.liquidity, known.size(), loss)), Money());
}

double provenLoss(std::span<const Trade> trades, const Roster& known) {
  constexpr double kOutcomesMax = 60'000;
  constexpr std::size_t kRunsMax = 64;
  const std::vector<Run> runs = runsOf(trades);
  double outcomes = 1;
  for (const Indicator& indicator : known) {
    if (!indicator.isFinal() && outcomes <= kOutcomesMax) {
      outcomes *= indicator.answers.categories() + 1;
    }
  }
  const auto recent = std::span(runs).last(std::min(runs.size(), kRunsMax));
  double loss = 0;
  for (const Run& run : std::span(runs).first(runs.size() - recent.size())) loss += run.worstLoss;
  if (!recent.empty() && outcomes <= kOutcomesMax) return loss + exactLoss(recent, known);
  for (const Run& run : recent) {
    loss += std::min(run.worstLoss, worstLossOf(run.leg, known).credits());
  }
  return loss;
}

}  // namespace lavex
