#include <algorithm>

#include "tools/modelling/polls/errors.h"
#include "tools/modelling/polls/prior.h"

namespace lavex::polls {
namespace {

constexpr double kWindowDays = 14;

Outlook averageOf(std::vector<Poll> polls, const Evidence& evidence) {
  // Where nobody has polled lately, the window ends with the last poll.
  const double latest = std::ranges::max(polls, {}, &Poll::end).end;
  const double last = latest > evidence.today - kWindowDays ? evidence.today : latest;
  std::erase_if(polls, [&](const Poll& poll) { return poll.end <= last - kWindowDays; });

  double respondents = 0;
  for (const Poll& poll : polls) respondents += poll.size;
  double margin = 0;
  for (const Poll& poll : polls) margin += poll.size / respondents * poll.margin;

  // The average's variance as the polls' scatter shows it, and as their sizes would have it.
  double scatter = 0;
  double expected = 0;
  double concentration = 0;
  for (const Poll& poll : polls) {
    const double weight = poll.size / respondents;
    scatter += weight * (poll.margin - margin) * (poll.margin - margin);
    expected += weight * weight * varianceOf(poll);
    concentration += weight * weight;
  }
  const double observed = polls.size() > 1 ? scatter * concentration / (1 - concentration) : 0;
  return polledOutlook(margin, std::max(observed, expected),
                       kDailyVariance * (evidence.election - last));
}

std::vector<Outlook> forecastByAverage(const Evidence& evidence) {
  const Prior prior(evidence);
  std::vector<Outlook> outlooks;
  outlooks.reserve(evidence.states.size());
  for (const State& state : evidence.states) {
    outlooks.push_back(state.polls.empty() ? *prior.of(state) : averageOf(state.polls, evidence));
  }
  return outlooks;
}

const Model kAverage("average", kTailProbability, forecastByAverage);

}  // namespace
}  // namespace lavex::polls
