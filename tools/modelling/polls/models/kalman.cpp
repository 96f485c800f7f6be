// Each state's margin is a Brownian motion. Few states have the polls to measure its drift and
// variance, so they share them.
#include "tools/modelling/polls/diffusion.h"
#include "tools/modelling/polls/errors.h"
#include "tools/modelling/polls/house_effects.h"
#include "tools/modelling/polls/prior.h"

namespace lavex::polls {
namespace {

std::vector<Series> seriesOfStates(const Evidence& evidence, const HouseEffects& houses) {
  std::vector<Series> all;
  for (const State& state : evidence.states) {
    Series& series = all.emplace_back();
    for (const Poll& poll : state.polls) {
      series.push_back({poll.time(), poll.margin - houses.of(poll.pollster), varianceOf(poll)});
    }
  }
  return all;
}

std::vector<Outlook> extrapolate(const Evidence& evidence, const std::vector<Series>& all,
                                 double varianceMin) {
  const Diffusion diffusion = estimateDiffusion(all, Drifting::yes, varianceMin);
  const Prior prior(evidence);
  std::vector<Outlook> outlooks;
  for (std::size_t s = 0; s < all.size(); ++s) {
    if (all[s].empty()) {
      outlooks.push_back(*prior.of(evidence.states[s]));
      continue;
    }
    const Smoothed level = smooth(all[s], diffusion).back();
    const double days = evidence.election - all[s].back().time;
    outlooks.push_back(polledOutlook(level.mean + diffusion.drift * days, level.variance,
                                     diffusion.variance * days));
    outlooks.back().sharedVariance += diffusion.driftVariance * days * days;
  }
  return outlooks;
}

std::vector<Outlook> forecastByKalman(const Evidence& evidence) {
  return extrapolate(evidence, seriesOfStates(evidence, HouseEffects(evidence.pollsters)), 0);
}

std::vector<Outlook> forecastByImprovedKalman(const Evidence& evidence) {
  // Each round smooths the corrected polls, and measures the pollsters against that.
  constexpr int kRounds = 10;
  std::vector<Series> all = seriesOfStates(evidence, HouseEffects(evidence.pollsters));
  const Diffusion diffusion = estimateDiffusion(all, Drifting::yes, kDailyVariance);
  for (int round = 0; round < kRounds; ++round) {
    HouseEffects houses(evidence.pollsters);
    for (std::size_t s = 0; s < all.size(); ++s) {
      const std::vector<Smoothed> levels = smooth(all[s], diffusion);
      for (std::size_t i = 0; i < levels.size(); ++i) {
        const Poll& poll = evidence.states[s].polls[i];
        houses.add(poll.pollster, poll.margin - levels[i].mean);
      }
    }
    all = seriesOfStates(evidence, houses);
  }
  return extrapolate(evidence, all, kDailyVariance);
}

const Model kKalman("kalman", 0.01, forecastByKalman);
const Model kImprovedKalman("improved-kalman", 0.02, forecastByImprovedKalman);

}  // namespace
}  // namespace lavex::polls
