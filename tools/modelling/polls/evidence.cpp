#include "tools/modelling/polls/evidence.h"

#include <algorithm>
#include <chrono>

namespace lavex::polls {

int yearOf(double day) {
  using namespace std::chrono;
  return static_cast<int>(year_month_day(sys_days(days(static_cast<int>(day)))).year());
}

Evidence::Evidence(const Archive& archive, double asOf, double electionDay)
    : today(asOf),
      election(electionDay),
      states(archive.states),
      national(archive.national),
      pollsters(archive.pollsters) {
  const auto isLater = [&](const Poll& poll) { return poll.end > today; };
  std::erase_if(national, isLater);
  int lastYear = 0;
  for (State& state : states) {
    std::erase_if(state.polls, isLater);
    state.results.erase(state.results.lower_bound(yearOf(today)), state.results.end());
    if (!state.results.empty()) lastYear = std::max(lastYear, state.results.rbegin()->first);
  }
  std::erase_if(states, [&](const State& state) {
    return lastYear == 0 ? state.polls.empty() : !state.results.contains(lastYear);
  });
}

}  // namespace lavex::polls
