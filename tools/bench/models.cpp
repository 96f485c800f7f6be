#include <fmt/core.h>

#include <cmath>
#include <random>

#include "engine/families/families.h"
#include "tools/bench/bench.h"
#include "tools/bench/workload/random_markets.h"
#include "tools/modelling/bot/kelly.h"
#include "tools/modelling/polls/model.h"

namespace lavex::bench {
namespace {

// A year of polls of 51 states by 100 pollsters, ending on day 0.
polls::Evidence inventedPolls(std::size_t count) {
  constexpr std::size_t kStates = 51;
  std::mt19937_64 random(count);
  std::normal_distribution<double> normal;
  polls::Archive archive{.states = std::vector<polls::State>(kStates), .pollsters = 100};
  for (polls::State& state : archive.states) state.results[1966] = 0.2 * normal(random);
  double swing = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double day = std::floor(365 * (static_cast<double>(i) / static_cast<double>(count) - 1));
    swing += 0.06 * normal(random) / std::sqrt(static_cast<double>(count));
    polls::State& state = archive.states[random() % kStates];
    state.polls.push_back({day - 3, day, state.results[1966] + swing + 0.05 * normal(random), 800,
                           1.0 / 800, random() % archive.pollsters});
  }
  return {archive, 0, 10};
}

double secondsToDecide(const Report& report, std::size_t questions) {
  const bot::Situation situation{
      openState(workload::evenTerms(questions)), 10, {}, Money::roundedDown(1000)};
  std::mt19937_64 random(questions);
  std::uniform_real_distribution<double> belief(0.2, 0.8);
  bot::Opinion opinion;
  for (std::size_t i = 0; i < questions; ++i)
    opinion.stated.indicators.push_back({i, {belief(random), {0.7}}});
  const auto decide = [&] { keep(bot::decide(situation, opinion, {0.5, Money::roundedDown(20)})); };
  return report.quick() ? secondsOf(decide) : std::min(secondsOf(decide), secondsOf(decide));
}

void measureModels(Report& report) {
  const std::size_t count = report.quick() ? 200 : 4000;
  const polls::Evidence usual = inventedPolls(count);
  const polls::Evidence tenfold = inventedPolls(10 * count);
  for (const auto& entry : polls::Model::all()) {
    const auto secondsFor = [&](const polls::Evidence& evidence) {
      return report.secondsPerCall([&] { keep(entry.second->forecast(evidence)); });
    };
    report.add({.name = fmt::format("{}, {} polls", entry.first, 10 * count),
                .value = secondsFor(tenfold),
                .baselineName = fmt::format("{} polls", count),
                .baseline = secondsFor(usual)});
  }
  const std::size_t questions = report.quick() ? 3 : 51;
  report.add({.name = fmt::format("a bot's decision, {} questions", 10 * questions),
              .value = secondsToDecide(report, 10 * questions),
              .baselineName = fmt::format("{} questions", questions),
              .baseline = secondsToDecide(report, questions)});
}

const Suite kModelSuite("models", "Poll models and a bot's decision, at two sizes", measureModels);

}  // namespace
}  // namespace lavex::bench
