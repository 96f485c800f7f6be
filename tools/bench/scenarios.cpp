#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/families/families.h"
#include "tools/bench/slack.h"
#include "tools/bench/workload/random_scenarios.h"

namespace lavex::bench {
namespace {

using workload::ScenarioBet;

struct ScenarioSet {
  std::string_view name;
  std::size_t scenariosMin;
  std::size_t scenariosMax;
  double binnedShare = 0;
  // Of the unresolved questions.
  double closedShare = 0;
};

void measureScenarioSlack(Report& report, const ScenarioSet& set,
                          std::span<const ScenarioBet> kinds, double medianMax, double worstMax) {
  const std::vector<std::size_t> sizes = report.quick()
                                             ? std::vector<std::size_t>{5}
                                             : std::vector<std::size_t>{3, 8, 13, 20, 51, 200};
  workload::Random random(17);
  Slack slack;
  for (const std::size_t size : sizes) {
    for (std::size_t trial = 0; trial < (report.quick() ? 1 : 24); ++trial) {
      const std::size_t scenarios =
          set.scenariosMin + random.below(set.scenariosMax - set.scenariosMin + 1);
      const StatePtr state = workload::randomScenarioMarket(
          random, scenarios, {size, random.below(3), Link::probit, set.binnedShare, 100},
          static_cast<std::size_t>(set.closedShare * size));
      slack.add(random, state,
                workload::randomScenarioMove(random, *state, kinds[trial % kinds.size()]));
    }
  }
  slack.report(report,
               fmt::format("{}, {}", set.name, kinds.size() == 1 ? nameOf(kinds[0]) : "any bet"),
               medianMax, worstMax);
}

// The median over random markets, of a quote from a state that has been quoted before.
template <typename Draw>
double medianQuoteSeconds(const Report& report, const Draw& draw) {
  std::vector<double> seconds;
  while (seconds.size() < (report.quick() ? 1U : 31U)) {
    const std::pair<StatePtr, Move> bet = draw();
    std::array<double, 5> runs{};
    for (double& run : runs) run = secondsOf([&] { keep(quoteBet(bet.first, 100, bet.second)); });
    seconds.push_back(std::ranges::min(runs));
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

void measureScenarioTime(Report& report, std::size_t size, ScenarioBet kind,
                         workload::BetKind peer) {
  workload::Random random(19);
  const double probit = medianQuoteSeconds(report, [&] {
    const StatePtr state = workload::randomMarket(random, {.unresolved = size});
    return std::pair(state, workload::firstTaken(*state, [&] {
                       return workload::randomMove(random, *state, peer);
                     }));
  });
  for (const bool binned : {false, true}) {
    const double seconds = medianQuoteSeconds(report, [&] {
      const StatePtr state = workload::randomScenarioMarket(
          random, 2 + random.below(5), {size, 0, Link::probit, binned ? 1.0 : 0, 100});
      return std::pair(state, workload::randomScenarioMove(random, *state, kind));
    });
    report.add(
        {.name = fmt::format("{}{}: {} quote", size, binned ? ", 100 bins each" : "", nameOf(kind)),
         .value = seconds,
         .baselineName = fmt::format("probit {}", nameOf(peer)),
         .baseline = probit,
         .atMost = binned ? 20 : 3});
  }
}

void measureScenarios(Report& report) {
  using enum ScenarioBet;
  constexpr std::array kBets{weights, price, conditional, state, proposal};
  measureScenarioSlack(report, {"2 scenarios", 2, 2}, std::array{weights}, 1.01, 1.01);
  measureScenarioSlack(report, {"2, a third closed", 2, 2, 0, 0.34}, std::array{weights}, 1.01,
                       1.01);
  for (const ScenarioBet kind : kBets)
    measureScenarioSlack(report, {"2 to 6", 2, 6}, std::array{kind}, 1.1, 1.5);
  for (const ScenarioSet& set : {ScenarioSet{"7 to 15", 7, 15},
                                 {"2 to 6, a third with 100 bins", 2, 6, 0.34},
                                 {"2 to 6, a third closed", 2, 6, 0, 0.34},
                                 {"7 to 15, a third closed", 7, 15, 0, 0.34}}) {
    measureScenarioSlack(report, set, kBets, 1.1, 1.5);
  }
  using workload::BetKind;
  constexpr std::array kPeers{BetKind::drag, BetKind::price, BetKind::curve, BetKind::state,
                              BetKind::state};
  for (const std::size_t size :
       report.quick() ? std::vector<std::size_t>{4} : std::vector<std::size_t>{8, 51, 200}) {
    for (std::size_t kind = 0; kind < kBets.size(); ++kind)
      measureScenarioTime(report, size, kBets[kind], kPeers[kind]);
  }
}

const Suite kScenarioSuite("scenarios",
                           "Scenario markets: stake ÷ worst case, and each quote's time",
                           measureScenarios);

}  // namespace
}  // namespace lavex::bench
