#include "engine/scoring/market_score.h"

#include <algorithm>
#include <cmath>

#include "engine/scoring/forecasts.h"
#include "engine/scoring/statistics.h"

namespace lavex::scoring {
namespace {

// log Q / Z, summed over the answers of the questions that `outcome` leaves out.
double marginalLogScore(const State& state, const Outcome& outcome) {
  bool leavesOutTilt = false;
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    leavesOutTilt = leavesOutTilt || (outcome[i] == kLeftOut && state.tilts().stored(i) != nullptr);
  }
  if (!leavesOutTilt) return state.logScore(outcome);
  StatePtr told = state.shared_from_this();
  for (std::size_t i = 0; i < outcome.size(); ++i) {
    if (outcome[i] == state.roster()[i].value) continue;
    told = told->apply(StatusChange{i, Status::provisional, outcome[i]});
  }
  return told->logZ() - state.logZ();
}

}  // namespace

StateScore scoreState(const State& state, const Roster& last) {
  const Roster& roster = state.roster();
  const bool allYesNo = std::ranges::all_of(roster, &Answers::isYesNo, &Indicator::answers);
  const View view = state.view(allYesNo ? Detail::prices : Detail::full);

  StateScore score;
  Outcome outcome(roster.size());
  std::vector<double> briers;
  for (std::size_t index = 0; index < roster.size(); ++index) {
    outcome[index] = roster[index].value;
    const Category value = last[index].value;
    if (roster[index].status >= Status::provisional || value == kLeftOut) continue;
    outcome[index] = value;
    ++score.questions;
    if (const double* price = std::get_if<double>(&view.indicators[index].estimate)) {
      const Claim claim{*price, static_cast<double>(value)};
      briers.push_back(brierScore({&claim, 1}));
      score.independentLogScore -= logLoss({&claim, 1});
    } else {
      score.independentLogScore += std::log(view.indicators[index].categories[value]);
    }
  }
  if (score.questions > 0) score.logScore = marginalLogScore(state, outcome);
  if (!briers.empty()) score.brier = mean(briers);
  return score;
}

}  // namespace lavex::scoring
