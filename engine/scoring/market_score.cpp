#include "engine/scoring/market_score.h"

#include <algorithm>
#include <cmath>

#include "engine/scoring/forecasts.h"
#include "engine/scoring/statistics.h"

namespace lavex::scoring {

StateScore scoreState(const State& state, const Roster& last) {
  const Roster& roster = state.roster();
  const bool allYesNo = std::ranges::all_of(roster, &Answers::isYesNo, &Indicator::answers);
  const View view = state.view(allYesNo ? Detail::prices : Detail::full);

  StateScore score;
  Outcome evidence(roster.size());
  Outcome outcome(roster.size());
  std::vector<double> briers;
  for (std::size_t index = 0; index < roster.size(); ++index) {
    outcome[index] = evidence[index] = roster[index].value;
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
  if (score.questions > 0)
    score.logScore = state.logProbability(outcome) - state.logProbability(evidence);
  if (!briers.empty()) score.brier = mean(briers);
  return score;
}

}  // namespace lavex::scoring
