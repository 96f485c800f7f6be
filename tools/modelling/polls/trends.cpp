#include "tools/modelling/polls/trends.h"

#include <algorithm>
#include <array>
#include <map>

#include "tools/modelling/polls/errors.h"
#include "tools/modelling/polls/house_effects.h"

namespace lavex::polls {
namespace {

// A poll, with the present estimate of each of its parts.
struct Decomposed {
  const Poll* poll = nullptr;
  double variance = 0;
  double nation = 0;
  double lean = 0;
  double house = 0;
  double screen = 0;

  double residual() const { return poll->margin - nation - lean - house - screen; }
};

using Group = std::vector<Decomposed*>;
using Part = double Decomposed::*;

// A tracking poll repeats the interviews of its last release, so it counts for its new days only.
void addFreshPolls(const std::vector<Poll>& polls, std::vector<Decomposed>& all, Group& group) {
  std::map<std::size_t, double> lastEnds;
  for (const Poll& poll : polls) {
    double& lastEnd = lastEnds.try_emplace(poll.pollster, poll.start - 1).first->second;
    const double days = poll.end - poll.start + 1;
    const double fresh =
        poll.pollster == kUnnamedPollster ? 1 : std::min((poll.end - lastEnd) / days, 1.0);
    if (fresh <= 0) continue;
    lastEnd = poll.end;
    group.push_back(&all.emplace_back(Decomposed{&poll, varianceOf(poll) / fresh}));
  }
}

Series seriesFor(Part part, const Group& group) {
  Series series;
  series.reserve(group.size());
  for (const Decomposed* one : group) {
    series.push_back({one->poll->time(), one->residual() + one->*part, one->variance});
  }
  return series;
}

// Estimates one moving part again, given the others.
Level refit(Part part, const Group& group, const Diffusion& diffusion, double election) {
  if (group.empty()) return {};
  const std::vector<Smoothed> levels = smooth(seriesFor(part, group), diffusion);
  for (std::size_t i = 0; i < group.size(); ++i) group[i]->*part = levels[i].mean;
  return {levels.back().mean, levels.back().variance,
          diffusion.variance * (election - group.back()->poll->time())};
}

void refitEffects(std::vector<Decomposed>& all, std::size_t pollsters) {
  HouseEffects houses(pollsters);
  for (const Decomposed& one : all) houses.add(one.poll->pollster, one.residual() + one.house);
  HouseEffects screens(1);
  for (Decomposed& one : all) {
    one.house = houses.of(one.poll->pollster);
    if (one.poll->unscreened) screens.add(0, one.residual() + one.screen);
  }
  for (Decomposed& one : all) one.screen = one.poll->unscreened ? screens.of(0) : 0;
}

}  // namespace

// Backfitting: each part in turn is fitted to what the others leave.
Trends::Trends(const Evidence& evidence) : leans(evidence.states.size()) {
  constexpr int kRounds = 30;
  constexpr int kRoundsPerEstimate = 10;
  std::size_t count = evidence.national.size();
  for (const State& state : evidence.states) count += state.polls.size();
  std::vector<Decomposed> all;
  all.reserve(count);
  std::vector<Group> states(leans.size());
  for (std::size_t s = 0; s < states.size(); ++s)
    addFreshPolls(evidence.states[s].polls, all, states[s]);
  Group national;
  addFreshPolls(evidence.national, all, national);
  Group everywhere;
  everywhere.reserve(all.size());
  for (Decomposed& one : all) everywhere.push_back(&one);
  std::ranges::stable_sort(everywhere, {}, [](const Decomposed* one) { return one->poll->time(); });

  // Leans start fixed, so that what moves everywhere goes to the nation.
  const Diffusion still;
  const Diffusion local{0, (1 - kSharedPart) * kDailyVariance};
  Diffusion shared;
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t s = 0; s < states.size(); ++s) {
      leans[s] = refit(&Decomposed::lean, states[s], round < kRoundsPerEstimate ? still : local,
                       evidence.election);
    }
    refit(&Decomposed::lean, national, still, evidence.election);
    refitEffects(all, evidence.pollsters);
    if (round % kRoundsPerEstimate == 0) {
      shared = estimateDiffusion(std::array{seriesFor(&Decomposed::nation, everywhere)},
                                 Drifting::no, kSharedPart * kDailyVariance);
    }
    nation = refit(&Decomposed::nation, everywhere, shared, evidence.election);
  }
}

}  // namespace lavex::polls
